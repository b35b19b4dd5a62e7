import type { MemberFact } from '../../model/code-facts';
import {
  type ClassValue,
  declaredMember,
  type ExternalValue,
  is,
  known,
  plainText,
  symbolOf,
  type Tracer,
} from '../api';
import type { Framework } from '../framework';
import { addEntry } from '../shared/entries/findings';
import { describeGuards } from '../shared/guards/describe';
import { handlerOf } from '../shared/routing/handlers';
import { keyword } from '../shared/routing/python-routers';

const PACKAGES = /^(strawberry|graphene)([-_](graphql|django))*$/;

/** Strawberry and Graphene, whose root types are classes. They spell a member in camel case. */
export const pythonResolvers: Framework = {
  name: 'graphql',
  language: 'python',
  packages: [PACKAGES],

  onClass(root, tracer) {
    const type = /(Quer|Mutation|Subscription)(y|ies|s)?$/.exec(root.facts.name)?.[1]?.replace('Quer', 'Query');
    // A Graphene mutation is a class of its own, whose members are its result.
    if (type === undefined || declaredMember(tracer.evaluator, root, 'mutate')) return;
    for (const member of root.facts.members) {
      const exprs = member.kind === 'field' ? [member.value ?? null] : member.decorators;
      const field = tracer
        .evaluateAll(exprs, root.closure)
        .map(known)
        .find((it) => is(it, 'external') && PACKAGES.test(it.package));
      if (is(field, 'external')) addField(tracer, root, type, member, field);
    }
  },
};

function addField(
  tracer: Tracer,
  root: ClassValue,
  type: string,
  member: MemberFact,
  { call, parent }: ExternalValue,
): void {
  const symbolNamed = (holder: ClassValue, name: string): string | undefined => {
    const found = declaredMember(tracer.evaluator, holder, name);
    return found?.member.kind === 'method' && found.member.symbol
      ? found.layer.class.file.idOf(found.member.symbol)
      : undefined;
  };
  const mutation = is(parent?.heir, 'class') ? parent.heir : undefined;
  const handler =
    symbolNamed(root, member.name) ??
    symbolNamed(root, `resolve_${member.name}`) ??
    handlerOf(call && keyword(call, 'resolver')) ??
    (mutation && (symbolNamed(mutation, 'mutate') ?? symbolOf(mutation)));
  const camelCase = member.name.replace(/(?<=[^_])_([a-z\d])/g, (_, letter: string) => letter.toUpperCase());
  const name = `${type}.${plainText(call && keyword(call, 'name')) ?? camelCase}`;
  const guards = describeGuards(call && keyword(call, 'permission_classes'));
  addEntry(tracer, call, { entry: 'graphql', name, framework: 'graphql', handler, guards });
}
