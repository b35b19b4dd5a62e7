import type { MemberFact } from '../../model/code-facts';
import { type ClassValue, declaredMember, type ExternalValue, is, symbolOf, type Tracer } from '../api';
import type { Framework } from '../framework';
import { addEntry } from '../shared/entries/findings';
import { describeGuards } from '../shared/guards/describe';
import { handlerOf } from '../shared/routing/handlers';
import { keyword } from '../shared/routing/python-routers';
import { fieldMakerOf, fieldNameOf, PYTHON_PACKAGES, rootTypeOf } from './schema/python';

/** Strawberry and Graphene, whose root types are classes. */
export const pythonResolvers: Framework = {
  name: 'graphql',
  language: 'python',
  packages: [PYTHON_PACKAGES],

  onClass(root, tracer) {
    const type = rootTypeOf(tracer.evaluator, root);
    if (type === undefined) return;
    for (const member of root.facts.members) {
      const maker = fieldMakerOf(tracer.evaluator, root, member);
      if (maker) addField(tracer, root, type, member, maker);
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
  const name = `${type}.${fieldNameOf(member.name, call)}`;
  const guards = describeGuards(call && keyword(call, 'permission_classes'));
  addEntry(tracer, call, { entry: 'graphql', name, framework: 'graphql', handler, guards });
}
