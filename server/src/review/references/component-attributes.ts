import { type FileKey, keyOf, type Location, splitFileKey } from '../../model/ids';
import { componentNameOf } from '../../text/words';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from './lost-imports';

const COMPONENT_FILE = /\.(vue|svelte|astro|component\.ts)$/;
/** A tag up to its end, which a `>` in quotes or in braces is not. */
const COMPONENT_TAG = /<(?:[A-Z]|[a-z]+-)[\w.-]*([\s/](?:"[^"]*"|'[^']*'|\{[^}]*\}|[^>"'{])*)>/g;
/** A prop or an event, under any of the prefixes that bind one. */
const ATTRIBUTE =
  /(?<=\s)(?::|@|v-(?:bind|on|model):|on:|bind:|\[?\(|\[)?([a-z][\w-]*)[\])]*(?:\.\w+)*=|(?<=\s)\{(\w+)\}/gi;
/** The element takes these, whether or not the component names them. */
const OF_ELEMENT = /^(class|style|id|key|ref|slot|role|click|(v|data|aria)-.*)$/;
const TAKES_ANY = /\$attrs|useAttrs|\$\$(rest)?[pP]rops|\.\.\.(rest|props)|\bextends\b|\bmixins\b/;
const SVELTE_PROPS = /\b(?:let|const)\s*\{([^{}]*)\}(?:\s*:[^=]+)?\s*=\s*\$props\(/;
const MAX_TAG_LINES = 40;

/** Markup that gives a component a prop or an event which it has lost, or lacks a prop which it now requires. */
export function misfitAttributes(change: Change): LostUse[] {
  const components = change.written.filter((key) => COMPONENT_FILE.test(key));
  return components.flatMap((key) => [...lostBy(change, key), ...unmetBy(change, key)]);
}

function lostBy(change: Change, component: FileKey): LostUse[] {
  const { before, after } = change;
  if (TAKES_ANY.test(after.read(component) ?? '')) return [];
  const [had, has] = [offeredBy(before.read(change.fileBefore(component))), offeredBy(after.read(component))];
  const isLost = (name: string): boolean =>
    !OF_ELEMENT.test(name) && had.has(componentNameOf(name)) && !has.has(componentNameOf(name));
  return usesOf(after, component).flatMap((at) =>
    tagsAt(after, at)
      .flatMap(attributesOf)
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

function unmetBy(change: Change, component: FileKey): LostUse[] {
  const { before, after } = change;
  const had = namesIn(before.read(change.fileBefore(component)));
  const added = requiredProps(after.read(component) ?? '').filter((name) => !had.has(componentNameOf(name)));
  return (added.length > 0 ? usesOf(after, component) : []).flatMap((at) => {
    const tags = tagsAt(after, at).join(' ');
    if (tags === '' || /\bv-(bind|model)=|\{\.\.\./.test(tags)) return [];
    return added
      .filter((name) => !namesIn(tags).has(componentNameOf(name)))
      .map((subject) => ({
        subject,
        problem: `${splitFileKey(component).path} now requires ${subject}, which it is not given.`,
        remedy: 'Give it there, or make it optional.',
        at,
        doubt: 'it may do without',
      }));
  });
}

/** In a plain type of Vue's `defineProps`, as Svelte's `export let`, or as a required input of Angular. */
function requiredProps(text: string): string[] {
  const [, type = ''] = /(?<!withDefaults\(\s*|\} = )\bdefineProps<\{([^{}()]*)\}>/.exec(text) ?? [];
  const typed = type.matchAll(/(\w+): (?!boolean)/g);
  const declared = text.matchAll(/\bexport let (\w+)(?:: [^=;\n]+)?;|(\w+) = input\.required\b/g);
  return [...typed, ...declared].map(([, name, input]) => name ?? input ?? '');
}

function usesOf({ index, graph }: Inspector, component: FileKey): Location[] {
  return index.symbolsIn(component).flatMap(({ id }) => graph.incoming(id));
}

/** Where Svelte's `$props()` is taken apart, its keys are all the props. Elsewhere any word may be one. */
function offeredBy(component = ''): Set<string> {
  const pattern = SVELTE_PROPS.exec(component)?.[1];
  if (pattern === undefined || /\.\.\.|createEventDispatcher|\bon:/.test(component)) return namesIn(component);
  return namesIn(pattern.replace(/:\s*\w+/g, ''));
}

function namesIn(text = ''): Set<string> {
  const names = text.match(/\w[\w-]*/g) ?? [];
  return new Set(names.map(componentNameOf));
}

/** The attributes of each component's tag that opens on a line, as they are written. */
function tagsAt(state: Inspector, use: Location): string[] {
  const lines = state.read(keyOf(use))?.split('\n') ?? [];
  const markup = lines.slice(use.line - 1, use.line + MAX_TAG_LINES).join('\n');
  const tags = [...markup.matchAll(COMPONENT_TAG)].filter(({ index }) => index < (lines[use.line - 1]?.length ?? 0));
  return tags.map(([, attributes = '']) => attributes);
}

function attributesOf(tag: string): string[] {
  return Array.from(tag.matchAll(ATTRIBUTE), ([, name, shorthand]) => name ?? shorthand ?? '');
}
