import { type FileKey, keyOf, type Location, placeOnly } from '../../model/ids';
import type { ReviewFinding } from '../../model/review';
import { wholeWord } from '../../text/patterns';
import { type Change, placesOf, verdict } from '../change';
import { type Input, inputsIn } from '../graphql/inputs';
import type { Schema } from '../graphql/schema';
import type { GraphqlText } from '../graphql/texts';
import type { Inspector } from '../inspector';

const FILLED_BY_CODE = 'code fills the variable';

export interface SchemaChange {
  was: Schema;
  now: Schema;
  /** Why a name may still be in the schema. */
  doubtAbout(name: string): string | undefined;
}

/** What the documents hand over, held against the input types and enums that the change has altered. */
export function misfitInputs({ after }: Change, texts: readonly GraphqlText[], schemas: SchemaChange): ReviewFinding[] {
  const { was, now } = schemas;
  const inputs = texts.flatMap((text) => inputsIn(now, text)).filter(({ type }) => was.has(type));
  return [...new Set(inputs.map(({ type }) => type))].flatMap((type) => {
    const given = inputs.filter((it) => it.type === type);
    if (!now.has(type)) {
      const message = `The schema no longer has the type ${type}, which a variable is still declared with.`;
      const isStillSpelled = after.index.symbolsNamed(type).some(({ kind }) => kind === 'class');
      const doubt = isStillSpelled ? 'a class still has that name' : schemas.doubtAbout(type);
      return findingAt(
        type,
        message,
        given.map(({ at }) => at),
        doubt,
      );
    }
    return [...lostNames(after, type, given, schemas), ...newlyRequired(after, type, given, schemas)];
  });
}

function lostNames(state: Inspector, type: string, given: Input[], schemas: SchemaChange): ReviewFinding[] {
  const { was, now } = schemas;
  const lost = now.isClosed(type) ? was.fieldsOf(type).filter(({ name }) => !now.field(type, name)) : [];
  return lost.flatMap(({ name }) => {
    const message = `${type} no longer has ${name}, which is still sent.`;
    const written = given.filter(({ names }) => names?.includes(name)).map(({ at }) => at);
    if (written.length > 0) return findingAt(name, message, written, schemas.doubtAbout(name));
    const isKeyOrText = new RegExp(String.raw`[{,]\s*${name}\s*[:,}]|^\s*${name}[:,]|['"]${name}['"]`);
    const variables = given.filter(({ names }) => !names);
    const spelled = variables
      .flatMap((it) => fillersOf(state, it))
      .flatMap((key) => state.linesMatching(key, isKeyOrText));
    return findingAt(name, message, spelled, FILLED_BY_CODE);
  });
}

function newlyRequired(state: Inspector, type: string, given: Input[], { was, now }: SchemaChange): ReviewFinding[] {
  const required = now.fieldsOf(type).filter((it) => it.isRequired && !was.field(type, it.name)?.isRequired);
  return required.flatMap(({ name }) => {
    const message = `${type} now requires ${name}, which is not sent.`;
    const written = given.filter(({ names }) => names?.includes(name) === false).map(({ at }) => at);
    if (written.length > 0) return findingAt(name, message, written, undefined);
    const isSpelled = (input: Input): boolean =>
      fillersOf(state, input).some((key) => state.linesMatching(key, wholeWord(name)).length > 0);
    const unfilled = given.filter((it) => !it.names && !isSpelled(it)).map(({ at }) => at);
    return findingAt(name, message, unfilled, FILLED_BY_CODE);
  });
}

/** The document's file, and those that import it. */
function fillersOf({ index }: Inspector, { at }: Input): FileKey[] {
  return [keyOf(at), ...index.filesUsing(keyOf(at))].filter((key) => index.file(key)?.role === 'source');
}

function findingAt(subject: string, message: string, places: Location[], doubt: string | undefined): ReviewFinding[] {
  const affected = placesOf(places);
  const remedy = 'Change what is sent, or let the schema take it as it is.';
  return affected.slice(0, 1).map((first) => ({
    rule: 'missing-input',
    subject,
    ...placeOnly(first),
    ...verdict(message, doubt),
    severity: 'warning',
    remedy,
    affected,
  }));
}
