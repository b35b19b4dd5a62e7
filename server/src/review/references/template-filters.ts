import { findingsOf } from '../../frameworks/shared/assembly-input';
import type { Registration, TemplateUse } from '../../frameworks/template-functions';
import { languageOf } from '../../languages/file-kinds';
import type { ParameterFact } from '../../model/code-facts';
import type { SymbolNode } from '../../model/graph';
import { keyOf } from '../../model/ids';
import { addToList } from '../../model/list-map';
import { escapePattern, wholeWord } from '../../text/patterns';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import { type LostUse, whatBecameOf } from './lost-imports';

/** A template's use of a filter or a tag of the project's own. */
interface FilterUse extends TemplateUse {
  code: SymbolNode;
}

/** The functions, by the name under which templates know them. */
type Registered = Map<string, SymbolNode[]>;

const TAG_LIBRARY = /(?:^|\/)templatetags\/(\w+)\.py$/;
/** The parameters that Django fills in itself, by what the decorator must say for that. */
const GIVEN_BY_DJANGO = new Map([
  ['context', 'takes_context'],
  ['autoescape', 'needs_autoescape'],
  ['content', 'simple_block_tag'],
]);
const ARGUMENT = /(?:"[^"]*"|'[^']*'|\S)+/g;

/** Filters and tags that are gone, not loaded, or given other arguments than they take. */
export function brokenFilters(change: Change): LostUse[] {
  const { before, after, comparison } = change;
  const isConcerned = comparison.files.some(
    (file) => languageOf(file.path) === 'html' || before.findingsIn(keyOf(file), 'template-function').length > 0,
  );
  if (!isConcerned) return [];
  const registered = registeredIn(after);
  const [had, has] = [filterUsesOf(before, registeredIn(before)), filterUsesOf(after, registered)];
  const isEdited = ({ at, code }: FilterUse): boolean => [at, code].some((it) => change.written.includes(keyOf(it)));
  const faults = has.filter(isEdited).flatMap((use) => faultsOf(after, use));
  const known = had
    .filter((use) => faults.some(({ subject }) => subject === use.name))
    .flatMap((use) => faultsOf(before, use));
  const isNew = ({ problem, at }: LostUse): boolean =>
    !known.some((it) => it.problem === problem && it.at.path === at.path);
  return [...lostFilters(change, had, registered), ...faults.filter(isNew)];
}

function registeredIn(state: Inspector): Registered {
  const byName: Registered = new Map();
  for (const { name, symbol, isHelper } of findingsOf<Registration>(state.assemblyInput, 'template-function')) {
    const code = isHelper && state.index.symbol(symbol);
    if (code) addToList(byName, name, code);
  }
  return byName;
}

/** Only of names that one function has. */
function filterUsesOf(state: Inspector, registered: Registered): FilterUse[] {
  return findingsOf<TemplateUse>(state.assemblyInput, 'template-call').flatMap((use) => {
    const [code, ...others] = registered.get(use.name) ?? [];
    return code?.repo === use.at.repo && others.length === 0 ? [{ ...use, code }] : [];
  });
}

function lostFilters(change: Change, had: readonly FilterUse[], registered: Registered): LostUse[] {
  const { after, written } = change;
  const lost = new Map(had.flatMap(({ name, code }) => (registered.has(name) ? [] : [[name, code]])));
  return findingsOf<TemplateUse>(after.assemblyInput, 'template-call').flatMap(({ name, at }) => {
    const code = lost.get(name);
    if (code?.repo !== at.repo) return [];
    const isStillSpelled = written.some(
      (key) => languageOf(key) === languageOf(code.path) && wholeWord(name).test(after.read(key) ?? ''),
    );
    const doubt = isStillSpelled || written.includes(keyOf(at)) ? 'it may come from elsewhere now' : undefined;
    return [{ ...whatBecameOf(change, name, code.path), at, doubt }];
  });
}

/** Only Django's libraries are loaded, and spell their arguments so. */
function faultsOf(state: Inspector, use: FilterUse): LostUse[] {
  const { name: subject, at, code } = use;
  const library = TAG_LIBRARY.exec(code.path)?.[1];
  if (library === undefined) return [];
  if (!isLoaded(state, use, library)) {
    const problem = `${subject} is used by a template that does not load ${library}.`;
    const doubt = 'Django or another library may have that name';
    return [{ subject, problem, remedy: `Add {% load ${library} %}.`, at, doubt }];
  }
  const takes = argumentsTakenBy(state, code);
  const given = argumentsGivenAt(state.lineAt(at) ?? '', subject);
  if (!takes || given === undefined) return [];
  const least = takes.filter((it) => it.default === undefined).length;
  if (given >= least && given <= takes.length) return [];
  const problem = `${subject} takes (${takes.map(({ name }) => name).join(', ')}), and a template gives it ${given}.`;
  return [{ subject, problem, remedy: 'Change the template, or the parameters.', at }];
}

function isLoaded(state: Inspector, { at }: FilterUse, library: string): boolean {
  const loads = new RegExp(String.raw`\{%\s*load\s([^%]*\s)?${library}[\s%]`);
  const isBuiltIn = state.sourceLinesWith(library, new RegExp(String.raw`\.templatetags\.${library}['"]`)).length > 0;
  return isBuiltIn || loads.test(state.read(keyOf(at)) ?? '');
}

/** Undefined for a function that parses its own tag, takes any number, or has a further decorator. */
function argumentsTakenBy(state: Inspector, code: SymbolNode): ParameterFact[] | undefined {
  const { parameters = [], decorators = [] } = state.scopeOf(code) ?? {};
  const isOpen = decorators.length !== 1 || parameters.some(({ name, rest }) => rest || name === 'parser');
  const [decoration = ''] = state
    .linesOf(code)
    .join('\n')
    .split(/\bdef /);
  const isGiven = ({ name }: ParameterFact): boolean => {
    const setting = GIVEN_BY_DJANGO.get(name);
    return setting !== undefined && decoration.includes(setting);
  };
  return isOpen ? undefined : parameters.filter((it) => !isGiven(it));
}

/** A filter is given the value before it too. Undefined where the line does not hold the whole use. */
function argumentsGivenAt(line: string, name: string): number | undefined {
  const word = escapePattern(name);
  const asFilter = new RegExp(String.raw`\|\s*${word}\b(:)?`).exec(line);
  if (asFilter) return asFilter[1] ? 2 : 1;
  const asTag = new RegExp(String.raw`\{%\s*${word}\b(.*?)(\sas\s+\w+)?\s*%\}`).exec(line);
  return asTag ? (asTag[1]?.match(ARGUMENT)?.length ?? 0) : undefined;
}
