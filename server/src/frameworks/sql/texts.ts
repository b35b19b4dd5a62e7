import { argumentsIn, type Expr } from '../../model/code-facts';
import { type Call, type CodeFile, fillHoles, is, itemsOf, optionsOf, plainText, type Value } from '../api';
import { writtenName } from '../shared/routing/handlers';
import { option } from '../shared/tables/reading/values';
import { positionOfSql } from './runners';

/** Stands for an unknown part; a name that holds it is no table's. */
export const UNKNOWN_NAME = '_unknown_';

export const RUNS_SQL =
  /query|sql|raw|exec|prepare|^(text|literal|run|all|get|one|many|any|none|unsafe|command|copy(_expert)?|fetch(row|val|_one|_all)?)$/i;
/** Most calls of these names have nothing to do with a database. */
const COMMON_NAME = /^(get|all|one|any|run|fetch)$/;
const ONLY_SHOWS = /log|debug|trace|info|warn|error|exception|print|^(t|describe|it|test|join|replace|includes)$/i;
const VERBS = 'select|insert|update|delete|with|replace into|merge into|truncate|call|begin;';
/** In one letter case, as no sentence is. Comments may come first. */
const BEGINS_STATEMENT = new RegExp(String.raw`^(?:[\s(]|--.*\n|/\*[^*]*\*/)*(?:${VERBS}|${VERBS.toUpperCase()})\s`);
const NAMES_SQL = /sql|quer(y|ies)|stmt|statement/i;
const TEXT_FIELDS = ['query', 'text', 'sql', 'statement'];
const MAX_STEPS = 4;

export function beginsStatement(text: string): boolean {
  return BEGINS_STATEMENT.test(text);
}

/** The SQL that a call is handed. Arguments are evaluated only where a name or a literal suggests some. */
export function sqlOf(call: Call): string[] {
  return textsGivenTo(call).map((text) => (text.includes('??') ? withIdentifiers(text, itemsOf(call.at(1))) : text));
}

/** The MySQL drivers fill `?` with a value and `??` with a name, both from one list. */
function withIdentifiers(text: string, given: readonly Value[]): string {
  let position = 0;
  return text.replace(/\?\??/g, (placeholder) => {
    const name = plainText(given[position++]);
    return placeholder === '?' ? placeholder : name && /^[\w.]+$/.test(name) ? name : UNKNOWN_NAME;
  });
}

function textsGivenTo(call: Call): string[] {
  const { name = '', facts } = call;
  const position = positionOfSql(call);
  if (position !== undefined) return textsIn(call.at(position) ?? call.keywords);
  if (RUNS_SQL.test(name) && !COMMON_NAME.test(name)) return [call.at(0), call.at(1), call.keywords].flatMap(textsIn);
  if (ONLY_SHOWS.test(name)) return [];
  const given = argumentsIn(facts);
  const texts = given
    .filter((expr) => maySpellSql(call.file, expr, 0))
    .flatMap((expr) => textsIn(call.evaluator.evaluate(expr, call.frame)));
  return COMMON_NAME.test(name) ? texts : texts.filter(beginsStatement);
}

/** A text, an object that has one as its query, or a list of those. */
function textsIn(value: Value | undefined): string[] {
  const held = (it: Value): Value => TEXT_FIELDS.map((name) => option(it, name)).find(Boolean) ?? it;
  const statements = itemsOf(value).filter((it) => is(it, 'object') || (typeof it === 'string' && beginsStatement(it)));
  return [...optionsOf(value ?? null), ...statements]
    .flatMap((it) => optionsOf(held(it)))
    .filter((text) => typeof text === 'string')
    .map((text) => fillHoles(text, () => UNKNOWN_NAME));
}

function maySpellSql(file: CodeFile, expr: Expr | undefined, depth: number): boolean {
  if (expr === undefined || expr === null || depth > MAX_STEPS) return false;
  if (typeof expr === 'string') return beginsStatement(expr) || /^\s*(create|alter|drop) /i.test(expr);
  const spells = (inner: Expr | undefined): boolean => maySpellSql(file, inner, depth + 1);
  if (typeof expr === 'number') return isNamedLikeSql(file, expr) || spells(file.code.bindings[expr]?.value);
  switch (expr.kind) {
    case 'template':
      return spells(expr.parts[0]);
    case 'conditional':
      return spells(expr.no);
    case 'array':
      return spells(expr.items[0]);
    case 'object':
      return expr.properties.some(([key, value]) => TEXT_FIELDS.includes(key as string) && spells(value));
    case 'member':
    case 'call':
      return isNamedLikeSql(file, expr);
    default:
      return false;
  }
}

/** `listSql`, `queries.close`, or a constant in capitals. */
function isNamedLikeSql(file: CodeFile, expr: Expr): boolean {
  const name = writtenName({ file }, expr) ?? '';
  return NAMES_SQL.test(name) || /(^|\.)[A-Z][A-Z_\d]*(\.|$)/.test(name);
}
