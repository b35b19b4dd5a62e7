import { type FileKey, keyOf, type Location, splitFileKey } from '../../model/ids';
import { componentNameOf } from '../../text/words';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from './lost-imports';

const COMPONENT_FILE = /\.(vue|svelte|astro|component\.ts)$/;
/** A tag up to its end, which a `>` in quotes or in braces is not. */
const COMPONENT_TAG = /<(?:[A-Z]|[a-z]+-)[\w.-]*(\s(?:"[^"]*"|'[^']*'|\{[^}]*\}|[^>"'{])*)>/g;
/** A prop or an event, under any of the prefixes that bind one. */
const ATTRIBUTE =
  /(?<=\s)(?::|@|v-(?:bind|on|model):|on:|bind:|\[?\(|\[)?([a-z][\w-]*)[\])]*(?:\.\w+)*=|(?<=\s)\{(\w+)\}/gi;
/** The element takes these, whether or not the component names them. */
const OF_ELEMENT = /^(class|style|id|key|ref|slot|role|click|(v|data|aria)-.*)$/;
const TAKES_ANY = /\$attrs|useAttrs|\$\$(rest)?[pP]rops|\.\.\.(rest|props)|\bextends\b|\bmixins\b/;
const MAX_TAG_LINES = 40;

/** Props and events that markup gives a component, and that the component had a word for and now has none. */
export function lostAttributes(change: Change): LostUse[] {
  const components = change.written.filter((key) => COMPONENT_FILE.test(key));
  return components.flatMap((key) => lostBy(change, key));
}

function lostBy(change: Change, component: FileKey): LostUse[] {
  const { before, after } = change;
  if (TAKES_ANY.test(after.read(component) ?? '')) return [];
  const [had, has] = [namesIn(before, change.fileBefore(component)), namesIn(after, component)];
  const isLost = (name: string): boolean =>
    !OF_ELEMENT.test(name) && had.has(componentNameOf(name)) && !has.has(componentNameOf(name));
  const uses = after.index.symbolsIn(component).flatMap(({ id }) => after.graph.incoming(id));
  return uses.flatMap((at) =>
    attributesAt(after, at)
      .filter(isLost)
      .map((subject) => ({
        subject,
        problem: `${splitFileKey(component).path} no longer has ${subject}, which it is still given.`,
        remedy: 'Change or remove the attribute.',
        at,
        doubt: 'it may be declared in another file',
      })),
  );
}

function namesIn(state: Inspector, key: FileKey): Set<string> {
  const names = state.read(key)?.match(/\w[\w-]*/g) ?? [];
  return new Set(names.map(componentNameOf));
}

function attributesAt(state: Inspector, use: Location): string[] {
  const lines = state.read(keyOf(use))?.split('\n') ?? [];
  const markup = lines.slice(use.line - 1, use.line + MAX_TAG_LINES).join('\n');
  const tags = [...markup.matchAll(COMPONENT_TAG)].filter(({ index }) => index < (lines[use.line - 1]?.length ?? 0));
  return tags.flatMap(([, attributes = '']) =>
    Array.from(attributes.matchAll(ATTRIBUTE), ([, name, shorthand]) => name ?? shorthand ?? ''),
  );
}
