import { IN_TAG } from '../../coverage/markup-spellings';
import { isClosed } from '../../frameworks/shared/shapes/shape';
import type { Call } from '../../graph/evaluator/call';
import { is, known, optionsOf, UNKNOWN, type Value } from '../../graph/evaluator/values';
import type { Edge, SymbolNode } from '../../model/graph';
import {
  type FileKey,
  keyOf,
  type Location,
  type NodeId,
  splitFileKey,
  splitSymbolId,
  symbolId,
} from '../../model/ids';
import { ownerSymbol } from '../../model/owner-symbol';
import { escapePattern, wholeWord } from '../../text/patterns';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from './lost-imports';

const SETS_GLOBAL = /\.(?:globals|filters|tests)\[['"](\w+)['"]\]\s*=(?!=)/g;
const RENDERS = /render|Response|^view$|^inclusion_tag$/;
const GIVES_VARIABLE = /^\s*(?:context_object_name\s*=\s*|\w+\[(?=[^\]]*\]\s*=(?!=)))['"](\w+)['"]/;

/** What a view handed to its template, and the template still reads. */
export function lostFromViews(change: Change): LostUse[] {
  return [...lostContext(change), ...lostAssignedContext(change), ...lostListedFields(change), ...lostGlobals(change)];
}

/** What every template was given: by a context processor, or as a global or a filter of Jinja's environment. */
function lostGlobals(change: Change): LostUse[] {
  const { before, after, written } = change;
  return written
    .filter((key) => key.endsWith('.py'))
    .flatMap((key) => {
      const had = globalsGivenBy(before, change.fileBefore(key));
      const isStillGiven = (name: string): boolean =>
        written.some((it) => it.endsWith('.py') && quotedOrKeyword(name).test(after.read(it) ?? ''));
      return had
        .filter((name) => !isStillGiven(name))
        .flatMap((name) => {
          const pages = after.filesWith(name).filter(({ language }) => language === 'html');
          const asFilter = new RegExp(String.raw`${IN_TAG}\|\s*${name}\b`);
          const reads = pages.flatMap((it) => [
            ...readsOfVariable(after, it.key, name),
            ...after.linesMatching(it.key, asFilter),
          ]);
          return reads.map((at) => ({
            subject: name,
            problem: `${splitFileKey(key).path} no longer gives ${name} to all templates, and one still reads it.`,
            remedy: 'Give it again, or change the template.',
            at,
            doubt: 'it may reach the template in another way',
          }));
        });
    });
}

function globalsGivenBy(state: Inspector, key: FileKey): string[] {
  const text = state.read(key) ?? '';
  const assigned = Array.from(text.matchAll(SETS_GLOBAL), ([, name = '']) => name);
  const { file, evaluator } = (/context_processor/.test(key + text) && state.tracer(key)) || {};
  if (!file || !evaluator) return assigned;
  const returned = file.code.scopes.flatMap(({ parent, named, decorators = [] }, scope) => {
    const isDecorated = decorators.some((it) => file.lastNameOf(it)?.endsWith('context_processor'));
    const isProcessor = isDecorated || (named && parent === 0 && key.includes('context_processors'));
    const result = isProcessor
      ? evaluator.invoke({ kind: 'function', file, scope, closure: evaluator.moduleFrame(file) })
      : null;
    return optionsOf(result).flatMap((it) => (is(it, 'object') ? evaluator.keys(it) : []));
  });
  return [...assigned, ...returned];
}

/** A field that has left the `Meta.fields` of a form, and that the templates of its views still show. */
function lostListedFields({ before, after, comparison }: Change): LostUse[] {
  return comparison.symbols.flatMap(({ before: old, after: now }) => {
    const className = /^(\w+Form)\.Meta\.fields$/.exec(now?.qualifiedName ?? '')?.[1];
    const form = now && className ? after.index.symbol(symbolId(keyOf(now), className)) : undefined;
    if (!old || !now || !form || !/=\s*[[(]/.test(after.linesOf(now)[0] ?? '')) return [];
    const listed = Array.from(
      before
        .linesOf(old)
        .join()
        .matchAll(/['"](\w+)['"]/g),
      ([, name = '']) => name,
    );
    const lost = listed.filter((name) => !after.linesOf(form).some((line) => wholeWord(name).test(line)));
    const views = after.graph.incoming(form.id).flatMap(({ from }) => [from, from.replace(/\.\w+$/, '')]);
    const pages = new Set(
      views.flatMap((id) => renderingsBy(after, id)).flatMap(({ to }) => splitSymbolId(to)?.key ?? []),
    );
    return lost.flatMap((name) => {
      const shown = new RegExp(String.raw`${IN_TAG}\bform\.${name}\b`);
      const loss = {
        subject: name,
        problem: `${form.name} no longer has ${name}, which a template still shows.`,
        remedy: 'List it again, or change the template.',
      };
      return [...pages]
        .flatMap((key) => after.linesMatching(key, shown))
        .map((at) => ({ ...loss, at, doubt: 'it may be a field of another form' }));
    });
  });
}

export function renderingsBy({ graph }: Inspector, id: NodeId): Edge[] {
  return graph.outgoing(id).filter(({ kind }) => kind === 'renders');
}

/** A variable that a view gave its template under one name, and now gives under another or not at all. */
function lostContext(change: Change): LostUse[] {
  const { before, after, comparison } = change;
  return comparison.symbols.flatMap(({ before: old, after: now }) => {
    if (!old || !now) return [];
    const [had, has] = [renderingsBy(before, old.id), renderingsBy(after, now.id)];
    return [...new Set(has.map(({ to }) => to))].flatMap((template) => {
      const given = (state: Inspector, edges: Edge[]): (string[] | undefined)[] =>
        edges.filter(({ to }) => to === template).map((edge) => contextAt(state, edge));
      const kept = given(after, has);
      if (kept.includes(undefined)) return [];
      const lost = new Set(
        given(before, had).flatMap((names) => names?.filter((it) => !kept.flat().includes(it)) ?? []),
      );
      return [...lost].flatMap((name) => stillRead(after, now, template, name));
    });
  });
}

/** A view also names its variables in `context_object_name`, and as keys that it assigns one by one. */
function lostAssignedContext({ before, after, comparison }: Change): LostUse[] {
  return comparison.symbols.flatMap(({ change: what, before: old, after: now }) => {
    if (what !== 'changed' || !old || !now || !now.path.endsWith('.py')) return [];
    const isOfClass = /^(context_object_name|get_context_data)$/.test(now.name);
    const view = isOfClass ? ownerSymbol(after.index, now) : now;
    const given = before.linesOf(old).flatMap((line) => GIVES_VARIABLE.exec(line)?.[1] ?? []);
    const lost = view ? given.filter((name) => !after.linesOf(view).some((it) => quotedOrKeyword(name).test(it))) : [];
    const templates = view ? renderingsBy(after, view.id) : [];
    return templates.flatMap(({ to }) => lost.flatMap((name) => stillRead(after, now, to, name)));
  });
}

export function quotedOrKeyword(name: string): RegExp {
  return new RegExp(`['"]${name}['"]|\\b${name}=`);
}

export function stillRead(state: Inspector, view: SymbolNode, template: NodeId, name: string): LostUse[] {
  return readsOfVariable(state, splitSymbolId(template)?.key ?? '', name).map((at) => noLongerGiven(view, name, at));
}

export function noLongerGiven(view: SymbolNode, name: string, at: Location): LostUse {
  return {
    subject: name,
    problem: `${view.qualifiedName} no longer gives ${name} to ${at.path}, which still reads it.`,
    remedy: 'Give it again, or change the template.',
    at,
    doubt: 'it may reach the template in another way',
  };
}

/** Undefined unless all of its names are known. */
function contextAt(state: Inspector, place: Location): string[] | undefined {
  const calls = state.callsAt(place);
  const call = calls.findLast(({ name = '' }) => RENDERS.test(name)) ?? calls.map(renderingOf).find(Boolean);
  if (!call) return undefined;
  const afterName = call.args.slice(call.args.findIndex((it) => typeof it === 'string') + 1);
  const given = [...afterName.slice(0, 1), ...(call.keywords ? [call.argument('context') ?? call.keywords] : [])];
  const contexts = call.name === 'inclusion_tag' ? optionsOf(returnedByDecorated(call)) : given;
  const names = contexts
    .map(known)
    .map((it) => (is(it, 'object') && isClosed(it) ? call.evaluator.keys(it) : undefined));
  return names.includes(undefined) ? undefined : (names.flat() as string[]);
}

/** The one `template.render(context)` of what `get_template` gave. */
function renderingOf(loading: Call): Call | undefined {
  const { file, evaluator, frame, facts, index } = loading;
  const calls = file.scope(facts.scope).calls.map((at) => evaluator.callAt(frame, at));
  const [only, ...others] = calls.filter(
    ({ name, receiver }) => name === 'render' && is(receiver, 'external') && receiver.call?.index === index,
  );
  return others.length === 0 ? only : undefined;
}

function returnedByDecorated({ file, index, evaluator, frame }: Call): Value {
  const scope = file.code.scopes.findIndex(({ decorators }) =>
    decorators?.some((it) => typeof it === 'object' && it?.kind === 'call' && it.index === index),
  );
  return scope < 0 ? UNKNOWN : evaluator.invoke({ kind: 'function', file, scope, closure: frame });
}

function readsOfVariable(state: Inspector, key: FileKey, name: string): Location[] {
  const word = escapePattern(name);
  const declares = new RegExp(String.raw`\b(for|set|with|as|const|let|var|macro)\s+(\w+,\s*)?${word}\b`);
  const reads = new RegExp(String.raw`${IN_TAG}(?<![\w.'"|/-])(?<!block )${word}\b(?!\s*=(?!=)|['":/])`);
  return state.linesMatching(key, declares).length > 0 ? [] : state.linesMatching(key, reads);
}
