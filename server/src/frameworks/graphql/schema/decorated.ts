import type { Expr, MemberFact } from '../../../model/code-facts';
import {
  type Call,
  type ClassValue,
  type Evaluator,
  type Frame,
  instanceOf,
  is,
  layersOf,
  plainText,
  type Value,
} from '../../api';
import { decoratorCallsOf } from '../../shared/functions';
import { calledBack, option } from '../../shared/values';
import { type Arguments, classIn, isRootType, type SchemaField, type TypePart } from './types';

const FIELD = /^(Field|ResolveField|FieldResolver|Query|Mutation|Subscription)$/;
const TYPE = /^(ObjectType|InterfaceType|InputType)$/;

/** A member with the decorator that makes it a field. */
interface Decorated {
  member: MemberFact;
  owner: ClassValue;
  decorator: Call;
}

/** What a class adds to the schema under the decorators of NestJS and TypeGraphQL. */
export function typesOfDecoratedClass(evaluator: Evaluator, declared: ClassValue): TypePart[] {
  const members = decoratedMembers(evaluator, declared);
  const marked = classDecorator(evaluator, declared, TYPE);
  const resolver = classDecorator(evaluator, declared, /^Resolver$/);
  const own = marked ? typeNameOf(evaluator, declared) : resolver && resolvedTypeOf(resolver);
  const parts = members.flatMap((it): TypePart[] => {
    const kind = it.decorator.name ?? '';
    const name = isRootType(kind) ? kind : own;
    return name === undefined ? [] : [{ name, fields: [fieldOf(it)], isAddition: !typeThunkOf(it.decorator) }];
  });
  if (!marked || own === undefined) return parts;
  const implemented = calledBack(marked, settingOf(marked, 'implements'));
  const interfaces = (is(implemented, 'array') ? implemented.items : [implemented]).flatMap(
    (it) => typeNameOf(evaluator, it) ?? [],
  );
  return [...parts, { name: own, fields: [], interfaces, isOpen: hasUnreadBase(evaluator, declared) }];
}

/** Inherited ones too, unless they are declared again. */
function decoratedMembers(evaluator: Evaluator, declared: ClassValue): Decorated[] {
  const all = [...layersOf(evaluator, instanceOf(declared))].flatMap(({ class: owner }) =>
    owner.facts.members.flatMap((member) => {
      const decorator = decoratorNamed(evaluator, member.decorators, owner.closure, FIELD);
      return decorator ? [{ member, owner, decorator }] : [];
    }),
  );
  return all.filter((it) => it === all.find(({ member }) => member.name === it.member.name));
}

/** Such as what `PickType` makes. */
function hasUnreadBase(evaluator: Evaluator, declared: ClassValue): boolean {
  return [...layersOf(evaluator, instanceOf(declared))].some(({ class: { facts, closure } }) =>
    facts.extends.some((base) => !classIn(evaluator.evaluate(base, closure))),
  );
}

function fieldOf(decorated: Decorated): SchemaField {
  const { member, owner, decorator } = decorated;
  const { evaluator } = decorator;
  const thunk = typeThunkOf(decorator);
  const type = thunk ? calledBack(decorator, thunk) : evaluator.evaluate(member.type ?? null, owner.closure);
  return {
    name: givenName(decorator) ?? member.name,
    type: typeNameOf(evaluator, type),
    ...argumentsOf(decorated),
    isRequired: isRequired(decorator) && member.value === undefined,
  };
}

function typeThunkOf({ args }: Call): Value | undefined {
  return args.find((it) => is(it, 'function'));
}

function argumentsOf({
  member: { value },
  owner,
  decorator: { evaluator },
}: Decorated): Pick<SchemaField, 'args' | 'argumentTypes'> {
  const isMethod = typeof value === 'object' && value?.kind === 'function';
  const args: Arguments = new Map();
  const argumentTypes = new Map<string, string>();
  for (const parameter of isMethod ? owner.file.scope(value.scope).parameters : []) {
    const decorator = decoratorNamed(evaluator, parameter.decorators, owner.closure, /^Args?$/);
    if (!decorator) continue;
    const name = givenName(decorator);
    const holder = classIn(evaluator.evaluate(parameter.type ?? null, owner.closure));
    if (name !== undefined) {
      const type = typeNameOf(evaluator, holder);
      if (type) argumentTypes.set(name, type);
      args.set(name, isRequired(decorator) && parameter.default === undefined);
      continue;
    }
    // Without a name, the fields of its class are the arguments.
    if (!holder || hasUnreadBase(evaluator, holder)) return {};
    for (const { member, decorator: field } of decoratedMembers(evaluator, holder))
      args.set(givenName(field) ?? member.name, isRequired(field) && member.value === undefined);
  }
  return { args, argumentTypes };
}

function isRequired(decorator: Call): boolean {
  const nullable = settingOf(decorator, 'nullable');
  return (nullable === undefined || nullable === false) && settingOf(decorator, 'defaultValue') === undefined;
}

/** Of `@Resolver(() => Bed)`, `@Resolver(Bed)` or `@Resolver('Bed')`. */
function resolvedTypeOf(resolver: Call): string | undefined {
  return plainText(resolver.at(0)) ?? typeNameOf(resolver.evaluator, calledBack(resolver, resolver.at(0)));
}

function typeNameOf(evaluator: Evaluator, type: Value | undefined): string | undefined {
  const declared = classIn(type);
  const decorator = declared && classDecorator(evaluator, declared, TYPE);
  return decorator && (givenName(decorator) ?? declared.facts.name);
}

function givenName(decorator: Call): string | undefined {
  return plainText(decorator.at(0)) ?? plainText(settingOf(decorator, 'name'));
}

function settingOf({ args, evaluator }: Call, name: string): Value | undefined {
  const options = args.find((it) => is(it, 'object'));
  return option(evaluator, options, name);
}

function classDecorator(evaluator: Evaluator, { facts, closure }: ClassValue, names: RegExp): Call | undefined {
  return decoratorNamed(evaluator, facts.decorators, closure, names);
}

function decoratorNamed(
  evaluator: Evaluator,
  decorators: Expr[] | undefined,
  frame: Frame,
  names: RegExp,
): Call | undefined {
  return decoratorCallsOf({ evaluator }, decorators, frame).find(({ name }) => names.test(name ?? ''));
}
