import { posix } from 'node:path';
import type { Rendering } from '../../frameworks/template-functions/rendering';
import { isScript, templateNameOf } from '../../languages/file-kinds';
import { type FileKey, keyOf, type Location, MODULE_SYMBOL, splitFileKey, symbolId } from '../../model/ids';
import { escapePattern } from '../../text/patterns';
import { searchNameOf } from '../../text/search-fields';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from './lost-imports';

const REMEDY = 'Restore it, or change the name where it is used.';
const BLOCK = /\{%-?\s*block\s+(\w+)/g;

/** The files and blocks that templates are put together from. */
export function lostTemplateParts(change: Change): LostUse[] {
  const removed = change.comparison.files.filter(({ change: what }) => what === 'removed').map(keyOf);
  return [
    ...removed.flatMap((key) => [...stillRendered(change, key), ...stillLoaded(change.after, key)]),
    ...change.written.filter(isScript).flatMap((key) => unknownViews(change, key)),
    ...change.written.filter((key) => templateNameOf(splitFileKey(key).path)).flatMap((key) => lostBlocks(change, key)),
  ];
}

function isServed({ graph }: Inspector, { at }: Rendering): boolean {
  return graph.outgoing(at.from).some(({ kind, line }) => kind === 'renders' && line === at.line);
}

/** A view that a script newly renders and no file answers, in a project whose views are found. */
function unknownViews(change: Change, key: FileKey): LostUse[] {
  const { before, after } = change;
  const earlier = before.findingsIn<Rendering>(change.fileBefore(key), 'rendering').map(({ name }) => name);
  const fresh = after.findingsIn<Rendering>(key, 'rendering').filter(({ name }) => !earlier.includes(name));
  const unserved = fresh.filter((it) => !isServed(after, it) && !after.isTest(it.at));
  const findsViews = unserved.length > 0 && before.index.surface().edges.some(({ kind }) => kind === 'renders');
  return (findsViews ? unserved : []).map(({ name, at }) => {
    const subject = name.replace(/\.\*$/, '');
    const problem = `There is no template ${subject}.`;
    return { subject, problem, remedy: 'Add it, or correct the name.', at, doubt: 'a package may bring it' };
  });
}

function stillRendered(change: Change, removed: FileKey): LostUse[] {
  const { before, after } = change;
  const { path } = splitFileKey(removed);
  const loss = { subject: path, problem: `${path} is gone, but is still rendered.`, remedy: REMEDY };
  return before.graph.incoming(symbolId(removed, MODULE_SYMBOL)).flatMap((edge) => {
    // Where the name of a template of Django or Jinja is spelled, it is found as text.
    const isSpelled = before.read(keyOf(edge))?.includes(templateNameOf(path) ?? '\0');
    if (edge.kind !== 'renders' || edge.certainty !== 'static' || isSpelled) return [];
    const name = before.findingsIn<Rendering>(keyOf(edge), 'rendering').find(({ at }) => at.line === edge.line)?.name;
    const now = after.findingsIn<Rendering>(change.fileNow(keyOf(edge)), 'rendering');
    const unserved = now.filter((it) => it.name === name && !isServed(after, it));
    const mayBeTold = unserved.length > 0 && change.written.some((key) => change.gains(key, /template_name/));
    return unserved.map(({ at }) => ({ ...loss, at, doubt: mayBeTold ? 'its view may be told another' : undefined }));
  });
}

/** `{% load shop_tags %}`, `{% static 'shop.js' %}` and `url_for('static', filename='shop.js')`. */
function stillLoaded(state: Inspector, removed: FileKey): LostUse[] {
  const { path } = splitFileKey(removed);
  const [ending, library, asset] = /(?:^|\/)(?:templatetags\/(\w+)\.py|static\/(.+))$/.exec(path) ?? [];
  if (!ending || state.index.files().some((it) => `/${it.path}`.endsWith(ending))) return [];
  const naming = library
    ? new RegExp(String.raw`\{%\s*load\s([^%]*\s)?${library}\s`)
    : new RegExp(String.raw`\bstatic\b[^}]*['"]${escapePattern(asset ?? '')}['"]`);
  const pages = state.filesWith(searchNameOf(posix.basename(path))).filter(({ language }) => language === 'html');
  const problem = `${path} is gone, but a template still loads it.`;
  const doubt = library ? undefined : 'a build or a package may bring it';
  return pages
    .flatMap(({ key }) => state.linesMatching(key, naming))
    .map((at) => ({ subject: path, problem, remedy: REMEDY, at, doubt }));
}

/** What a template puts into a block that its base lacks is left out, with no error. */
function lostBlocks(change: Change, base: FileKey): LostUse[] {
  const { before, after } = change;
  const blocksOf = (text = ''): string[] => Array.from(text.matchAll(BLOCK), ([, name = '']) => name);
  const text = after.read(base) ?? '';
  const kept = blocksOf(text);
  const lost = blocksOf(before.read(change.fileBefore(base))).filter((name) => !kept.includes(name));
  if (lost.length === 0 || /\{%-?\s*extends\b/.test(text)) return [];
  const extendsIt = (at: Location): boolean =>
    after.linesMatching(keyOf(at), /\bextends\b/).some(({ line }) => line === at.line);
  const heirs = after.graph.incoming(symbolId(base, MODULE_SYMBOL)).filter(extendsIt);
  return lost.flatMap((name) =>
    heirs
      .flatMap((heir) => after.linesMatching(keyOf(heir), new RegExp(String.raw`^\{%-?\s*block\s+${name}\b`, 'm')))
      .map((at) => ({
        subject: name,
        problem: `${splitFileKey(base).path} no longer has the block ${name}, which a template still fills.`,
        remedy: REMEDY,
        at,
        doubt: 'it may be meant to show nothing',
      })),
  );
}
