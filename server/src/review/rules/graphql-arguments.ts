import type { InputValueDefinitionNode } from 'graphql';
import { Kind } from 'graphql/language/kinds';
import { parsedDocument } from '../../frameworks/graphql/documents';
import { decoratorCallsOf, functionOf } from '../../frameworks/shared/functions';
import { option } from '../../frameworks/shared/values';
import { plainText } from '../../graph/evaluator/text';
import { type FileKey, keyOf, type Location } from '../../model/ids';
import type { ReviewFinding } from '../../model/review';
import type { Entry } from '../../model/surface';
import { placesOf, type Rule } from '../change';
import { graphqlIn, type Selection, selectionsIn } from '../graphql-texts';
import type { Inspector } from '../inspector';
import { tracerOfHandler } from '../requests';

/** Whether each is required, by its name. */
type Arguments = Map<string, boolean>;

interface Misfit {
  name: string;
  isMissing: boolean;
  at: Location;
}

/** A server refuses a whole document that lacks a required argument of a field, or gives one that the field has not. */
export const misfitGraphqlArguments: Rule = (change) => {
  const { before, after, written } = change;
  const isGraphqlEdited = written.some((key) => graphqlIn(after, key).length > 0);
  return change.keptEntries.flatMap(([was, entry]) => {
    if (entry.kind !== 'graphql' || (!isGraphqlEdited && !change.touches(entry))) return [];
    const now = misfitsOf(after, entry);
    const known = now.length > 0 ? misfitsOf(before, was).map(({ name }) => name) : [];
    const names = new Set(now.map(({ name }) => name).filter((name) => !known.includes(name)));
    return Array.from(names, (name) =>
      findingFor(
        entry,
        now.filter((it) => it.name === name),
      ),
    );
  });
};

function findingFor(entry: Entry, misfits: Misfit[]): ReviewFinding {
  const [{ name, isMissing, at }] = misfits as [Misfit];
  const affected = placesOf(misfits.map((it) => it.at));
  const message = isMissing
    ? `${entry.name} requires ${name}, which a document does not give.`
    : `${entry.name} does not take ${name}, which a document gives.`;
  const remedy = 'Change the documents, or let the field take them as they are.';
  return { rule: 'missing-input', severity: 'warning', subject: name, ...at, message, remedy, affected };
}

function misfitsOf(state: Inspector, entry: Entry): Misfit[] {
  const senders = state.graph.incoming(entry.id).filter((it) => it.kind === 'sends' && !state.isTest(it));
  const taken = senders.length > 0 ? (decoratedArguments(state, entry) ?? declaredArguments(state, entry)) : undefined;
  if (!taken) return [];
  return [...new Set(senders.map(keyOf))].flatMap((key) =>
    selectionsOf(state, key, entry).flatMap(({ field, at }): Misfit[] => {
      const given = (field.arguments ?? []).map(({ name }) => name.value);
      const missing = [...taken].flatMap(([name, isRequired]) => (isRequired && !given.includes(name) ? name : []));
      return [
        ...missing.map((name) => ({ name, isMissing: true, at })),
        ...given.filter((name) => !taken.has(name)).map((name) => ({ name, isMissing: false, at })),
      ];
    }),
  );
}

function selectionsOf(state: Inspector, key: FileKey, entry: Entry): Selection[] {
  const isMeant = ({ field, within }: Selection): boolean =>
    `${within.operation}.${field.name.value}`.toLowerCase() === entry.name.toLowerCase();
  return selectionsIn(state, key).filter(isMeant);
}

/** By NestJS's `@Args` or TypeGraphQL's `@Arg`. Undefined for another resolver, or where a class holds the arguments. */
function decoratedArguments(state: Inspector, entry: Entry): Arguments | undefined {
  const tracer = tracerOfHandler(state, entry);
  const resolver = tracer && functionOf(tracer, entry.handler);
  if (!tracer || !resolver || !/@(Query|Mutation|Subscription)\(/.test(state.read(resolver.file.key) ?? ''))
    return undefined;
  const taken: Arguments = new Map();
  for (const parameter of resolver.file.scope(resolver.scope).parameters) {
    const decorators = decoratorCallsOf(tracer, parameter.decorators, resolver.closure);
    const call = decorators.find(({ name }) => name === 'Args' || name === 'Arg');
    if (!call) continue;
    const setting = (key: string): unknown =>
      call.args.map((it) => option(call.evaluator, it, key)).find((it) => it !== undefined);
    const name = plainText(call.at(0)) ?? plainText(option(call.evaluator, call.at(0), 'name'));
    if (name === undefined) return undefined;
    taken.set(name, setting('nullable') === undefined && setting('defaultValue') === undefined);
  }
  return taken;
}

/** By the schema's text, where one place declares the field. */
function declaredArguments(state: Inspector, entry: Entry): Arguments | undefined {
  const [type, field = ''] = entry.name.split('.');
  const files = state.filesWith(field).filter(({ role }) => role === 'source');
  const definitions = files
    .flatMap(({ key }) => graphqlIn(state, key))
    .flatMap(([text]) => parsedDocument(text)?.definitions ?? []);
  const [declared, ...others] = definitions.flatMap((it) => {
    const isType = it.kind === Kind.OBJECT_TYPE_DEFINITION || it.kind === Kind.OBJECT_TYPE_EXTENSION;
    return isType && it.name.value === type ? (it.fields ?? []).filter(({ name }) => name.value === field) : [];
  });
  const isRequired = (it: InputValueDefinitionNode): boolean => it.type.kind === Kind.NON_NULL_TYPE && !it.defaultValue;
  return declared && others.length === 0
    ? new Map(declared.arguments?.map((it) => [it.name.value, isRequired(it)]))
    : undefined;
}
