import { IN_TAG } from '../../coverage/markup-spellings';
import { findingsOf } from '../../frameworks/shared/assembly-input';
import type { Registration, TemplateUse } from '../../frameworks/template-functions';
import { known } from '../../graph/evaluator/values';
import { symbolOf } from '../../graph/linker/declarations';
import { isScript } from '../../languages/file-kinds';
import { keyOf, type Location, MODULE_SYMBOL, type NodeId, splitSymbolId, symbolId } from '../../model/ids';
import { escapePattern, wholeWord } from '../../text/patterns';
import { wordsOf } from '../../text/words';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import { fateOfFile, type LostUse, whatBecameOf } from './lost-imports';
import { lostFromViews } from './template-context';
import { brokenFilters } from './template-filters';

export const NAMED_ALIKE = "the template's variable is only named like the model";

/** What a template needs of the code. */
export function lostInTemplates(change: Change): LostUse[] {
  return [
    ...lostFromViews(change),
    ...lostModelMethods(change),
    ...lostAttributes(change),
    ...brokenFilters(change),
    ...lostSelectors(change),
    ...lostComponents(change),
  ];
}

/** A template is handed its rows under names alone, so `{{ order.total }}` is only likely to mean the model's. */
export function readsInTemplates(state: Inspector, model: NodeId, member: string): Location[] {
  const row = wordsOf(splitSymbolId(model)?.qualifiedName ?? '').at(-1) ?? '';
  const name = escapePattern(member);
  const read = new RegExp(String.raw`${IN_TAG}${escapePattern(row)}\.(${name}|get_${name}_display)\b`);
  return templateLinesWith(state, member, read);
}

/** `object.lines.count`, whatever the variable is called. */
export function managersInTemplates(state: Inspector, relation: string): Location[] {
  const read = new RegExp(String.raw`${IN_TAG}\w\.${escapePattern(relation)}\.(all|count|exists|first|last)\b`);
  return templateLinesWith(state, relation, read);
}

function templateLinesWith(state: Inspector, word: string, read: RegExp): Location[] {
  const pages = state.filesWith(word).filter(({ language }) => language === 'html');
  return pages.flatMap(({ key }) => state.linesMatching(key, read));
}

function lostModelMethods(change: Change): LostUse[] {
  const { before, after, comparison } = change;
  const models = new Set(before.index.surface().nodes.table.flatMap(({ sources }) => sources.map((it) => it.symbol)));
  return comparison.symbols.flatMap(({ change: what, before: old }) => {
    if (!old?.parent || what === 'changed' || !/^\s*(@|def )/.test(before.linesOf(old)[0] ?? '')) return [];
    const model = symbolId(keyOf(old), old.parent);
    if (!models.has(model) || after.index.symbolsNamed(old.name).some(({ name }) => name === old.name)) return [];
    const loss = { ...whatBecameOf(change, old.name, old.parent), doubt: NAMED_ALIKE };
    return readsInTemplates(after, model, old.name).map((at) => ({ ...loss, at }));
  });
}

/** What a Python class's constructor set under a telling name, which no code spells any more. */
function lostAttributes({ before, after, comparison }: Change): LostUse[] {
  return comparison.symbols.flatMap(({ before: old, after: now }) => {
    if (old?.name !== '__init__' || !now) return [];
    const set = before.linesOf(old).flatMap((line) => /^\s*self\.(\w+)\s*[:=]/.exec(line)?.[1] ?? []);
    const isGone = (name: string): boolean =>
      !after
        .filesWith(name)
        .some(
          ({ key, role }) => role === 'source' && key.endsWith('.py') && wholeWord(name).test(after.read(key) ?? ''),
        );
    const lost = [...new Set(set)].filter(
      (name) => wordsOf(name).length > 1 && !after.linesOf(now).join().includes(name) && isGone(name),
    );
    return lost.flatMap((name) => {
      const read = new RegExp(String.raw`${IN_TAG}\w\.${name}\b`);
      const loss = {
        subject: name,
        problem: `${now.parent} no longer has ${name}, which a template still reads.`,
        remedy: 'Restore it, or change the template.',
      };
      return templateLinesWith(after, name, read).map((at) => ({
        ...loss,
        at,
        doubt: 'it may be read from another object',
      }));
    });
  });
}

/** The name under which a component, a directive or a pipe was registered. */
function lostSelectors(change: Change): LostUse[] {
  const { before, after, comparison } = change;
  const scripts = comparison.files.filter(({ path }) => isScript(path)).map(keyOf);
  const had = scripts.flatMap((key) => before.findingsIn<Registration>(key, 'template-function'));
  if (had.length === 0) return [];
  const kept = new Set(findingsOf<Registration>(after.assemblyInput, 'template-function').map(({ name }) => name));
  const lost = new Set(had.flatMap(({ name, isHelper }) => (isHelper || kept.has(name) ? [] : name)));
  const uses = findingsOf<TemplateUse>(after.assemblyInput, 'template-call').filter(({ name }) => lost.has(name));
  return uses.map(({ name, at }) => ({
    subject: name,
    problem: `Nothing declares ${name} any longer, but a template still uses it.`,
    remedy: 'Restore it, or change the template.',
    at,
    doubt: 'a package or an input may have that name',
  }));
}

/** A component that is imported automatically goes by its file's path. */
function lostComponents(change: Change): LostUse[] {
  const { before, after, comparison } = change;
  const removed = comparison.files.filter((it) => it.change === 'removed' && it.path.endsWith('.vue'));
  return removed.flatMap((file) => {
    const uses = before.index.edgesTo(symbolId(keyOf(file), MODULE_SYMBOL)).filter(({ kind }) => kind === 'calls');
    return uses.flatMap((use) => {
      const onLine = before
        .callsAt(use)
        .filter((call) => symbolOf(known(call.callee)) === use.to)
        .map(({ name }) => name);
      const isLinked = ({ name, at }: TemplateUse): boolean =>
        after.callsAt(at).some((call) => call.name === name && symbolOf(known(call.callee)));
      const stranded = after
        .findingsIn<TemplateUse>(change.fileNow(keyOf(use)), 'template-call')
        .filter((it) => onLine.includes(it.name) && !isLinked(it));
      return stranded.map(({ name, at }) => ({
        subject: name,
        problem: `${file.path} ${fateOfFile(change, file)}, but is still used as ${name}.`,
        remedy: 'Restore it, or change the tag.',
        at,
        doubt: 'a package may have a component of that name',
      }));
    });
  });
}
