import { isRootType } from '../../frameworks/graphql/schema/types';
import { type FileKey, keyOf, placeOnly, splitFileKey } from '../../model/ids';
import { addToList } from '../../model/list-map';
import type { ReviewFinding } from '../../model/review';
import type { Entry } from '../../model/surface';
import { wholeWord } from '../../text/patterns';
import { type Change, placesOf, type Rule, verdict } from '../change';
import { type FieldResolver, fieldResolversIn } from '../graphql/resolvers';
import { Schema, typesDeclaredBy } from '../graphql/schema';
import { type Selection, selectionsIn } from '../graphql/selections';
import { type GraphqlText, hasUnparsedText, textsIn, textsOfProject } from '../graphql/texts';
import type { Inspector } from '../inspector';
import { misfitInputs } from './graphql-inputs';

/** A selection for which a server refuses the whole document. */
interface Misfit extends Selection {
  lack: 'type' | 'field' | 'required argument' | 'argument';
  /** The name of what is lacking. */
  subject: string;
}

interface Validation {
  schema: Schema;
  texts: GraphqlText[];
  /** Equal ones together. */
  misfits: Map<string, Misfit[]>;
}

/** Holds every document against the schema, before the change and after it. */
export const misfitGraphqlDocuments: Rule = (change) => {
  if (!concernsGraphql(change)) return [];
  const now = validate(change.after);
  const undeclared = change.after.index.surface().nodes.graphql.filter((entry) => !isDeclared(now.schema, entry));
  const was = validate(change.before);
  const ofDocuments = [...now.misfits].flatMap(([key, equals]) => {
    const [misfit] = equals as [Misfit];
    const affected = placesOf(equals.map(({ at }) => at));
    const problem = was.misfits.has(key) ? undefined : problemOf(change, was.schema, misfit);
    return problem ? [{ ...problem, subject: misfit.subject, ...misfit.at, affected }] : [];
  });
  const isReported = ({ name }: Entry): boolean => ofDocuments.some(({ subject }) => name.endsWith(`.${subject}`));
  const strays = undeclared.filter(
    (entry) => was.schema.isClosed(typeOf(entry)) && isDeclared(was.schema, entry) && !isReported(entry),
  );
  const doubtAbout = (name: string): string | undefined => doubtAboutLoss(change, name);
  const ofInputs = misfitInputs(change, now.texts, { was: was.schema, now: now.schema, doubtAbout });
  return [
    ...ofDocuments,
    ...ofInputs,
    ...strays.map(strayResolver),
    ...renamedResolvers(change, was.schema, now.schema),
  ];
};

/** A resolver has taken a name that the schema lacks, and its field is left without one. */
function renamedResolvers({ before, after, written }: Change, earlier: Schema, schema: Schema): ReviewFinding[] {
  const was = written.flatMap((key) => fieldResolversIn(before, key, earlier));
  const now = written.flatMap((key) => fieldResolversIn(after, key, schema));
  const isAmong = (all: FieldResolver[], { type, field }: FieldResolver): boolean =>
    all.some((it) => it.type === type && it.field === field);
  const lost = was.filter((it) => schema.field(it.type, it.field) && !isAmong(now, it));
  const strays = now.filter((it) => !schema.field(it.type, it.field) && !isAmong(was, it));
  return strays.flatMap(({ type, field, at }): ReviewFinding[] => {
    const left = lost.find((it) => it.type === type);
    if (!left) return [];
    const subject = `${type}.${left.field}`;
    const message = `${subject} has lost its resolver, and the schema has no ${type}.${field} for the new one.`;
    const remedy = 'Give the resolver and the field the same name.';
    return [{ rule: 'broken-reference', subject, ...at, ...verdict(message, undefined), remedy, affected: [at] }];
  });
}

function typeOf({ name }: Entry): string {
  return name.slice(0, name.indexOf('.'));
}

/** True also where the root type is not wholly read. */
function isDeclared(schema: Schema, entry: Entry): boolean {
  const type = typeOf(entry);
  return !schema.isClosed(type) || schema.field(type, entry.name.slice(type.length + 1)) !== undefined;
}

/** Most servers refuse to start with a resolver for a field that their schema lacks. */
function strayResolver(entry: Entry): ReviewFinding {
  return {
    rule: 'broken-reference',
    subject: entry.name,
    ...placeOnly(entry),
    ...verdict(`The schema no longer has ${entry.name}, which still has a resolver.`, 'the server may allow that'),
    remedy: 'Restore the field, or remove its resolver.',
    affected: [placeOnly(entry)],
  };
}

function concernsGraphql({ before, after, comparison }: Change): boolean {
  if (after.index.surface().nodes.graphql.length === 0) return false;
  const keys = comparison.files.map(keyOf);
  const hasGraphql = (state: Inspector): boolean =>
    keys.some(
      (key) =>
        textsIn(state, key).length > 0 ||
        typesDeclaredBy(state, key).length > 0 ||
        /resolver/i.test(key) ||
        // A base class, or one that holds arguments, declares no type of its own.
        state.linesMatching(key, /@Field\(/).length > 0,
    );
  return hasGraphql(after) || hasGraphql(before);
}

function validate(state: Inspector): Validation {
  const texts = textsOfProject(state);
  const schema = new Schema(state, texts);
  const misfits = new Map<string, Misfit[]>();
  for (const selection of texts.flatMap((text) => selectionsIn(schema, text)))
    for (const it of misfitsOf(schema, selection))
      addToList(misfits, `${it.type}.${it.name} ${it.lack} ${it.subject}`, it);
  return { schema, texts, misfits };
}

function misfitsOf(schema: Schema, selection: Selection): Misfit[] {
  const { type, name } = selection;
  const given = selection.args.map((it) => it.name.value);
  if (!schema.has(type)) return [{ ...selection, name: '', lack: 'type', subject: type }];
  const field = schema.field(type, name);
  if (!field) return schema.isClosed(type) ? [{ ...selection, lack: 'field', subject: name }] : [];
  const { args: taken } = field;
  if (!taken) return [];
  const missing = [...taken.keys()].filter((it) => taken.get(it) && !given.includes(it));
  return [
    ...missing.map((subject): Misfit => ({ ...selection, lack: 'required argument', subject })),
    ...given.filter((it) => !taken.has(it)).map((subject): Misfit => ({ ...selection, lack: 'argument', subject })),
  ];
}

type Problem = Pick<ReviewFinding, 'rule' | 'severity' | 'message' | 'remedy'>;

function problemOf(change: Change, earlier: Schema, { type, name, lack, subject }: Misfit): Problem | undefined {
  if (lack === 'type') return earlier.has(type) && !isRootType(type) ? lostType(change, type) : undefined;
  if (lack === 'field')
    return earlier.field(type, name) ? lostField(change, type, name) : unknownField(change.after, type, name);
  const message =
    lack === 'argument'
      ? `${type}.${name} does not take ${subject}, which a document gives.`
      : `${type}.${name} requires ${subject}, which a document does not give.`;
  const remedy = 'Change the documents, or let the field take them as they are.';
  return { rule: 'missing-input', severity: 'warning', message, remedy };
}

function lostType(change: Change, type: string): Problem {
  const isClass = change.after.index.symbolsNamed(type).some(({ kind }) => kind === 'class');
  const doubt = isClass ? 'a class still has that name' : doubtAboutLoss(change, type);
  const message = `The schema no longer has the type ${type}, whose fields are still selected.`;
  return { rule: 'removed-field', ...verdict(message, doubt), remedy: 'Restore the type, or change the documents.' };
}

function lostField(change: Change, type: string, name: string): Problem | undefined {
  const { after } = change;
  const hasResolver = after.index.surface().nodes.graphql.some((entry) => entry.name === `${type}.${name}`);
  // An entry that is gone is a broken request.
  if (isRootType(type) && !hasResolver) return undefined;
  const hasPlugin = after.filesWith('graphql').some(({ path }) => path.endsWith('nest-cli.json'));
  const doubt =
    hasPlugin && isDeclaredInCode(after, name) ? "NestJS's plugin may add it" : doubtAboutLoss(change, name);
  const message = `${type} no longer has the field ${name}, which is still selected.`;
  return { rule: 'removed-field', ...verdict(message, doubt), remedy: 'Restore the field, or change the documents.' };
}

/** It may have moved to where the schema is not read. */
function doubtAboutLoss(change: Change, name: string): string | undefined {
  const { after, written } = change;
  const mayDeclare = (key: FileKey): boolean =>
    hasUnparsedText(after, key) || (textsIn(after, key).length === 0 && change.gains(key, wholeWord(name)));
  const key = written.find((it) => after.index.file(it)?.role === 'source' && mayDeclare(it));
  return key && `${splitFileKey(key).path} may declare it in a way that is not read`;
}

/** A root field may well be asked of another server, and a name that code declares may be a field that is not read. */
function unknownField(after: Inspector, type: string, name: string): Problem | undefined {
  if (isRootType(type) || isDeclaredInCode(after, name)) return undefined;
  const message = `${type} has no field ${name}, which a document now selects.`;
  const remedy = 'Add the field, or correct the document.';
  return { rule: 'removed-field', ...verdict(message, 'the document may be meant for another server'), remedy };
}

function isDeclaredInCode({ index }: Inspector, name: string): boolean {
  return index.symbolsNamed(name).some(({ parent }) => parent !== undefined);
}
