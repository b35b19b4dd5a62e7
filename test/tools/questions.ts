import { indexed } from './indexed';
import type { Files, Sandbox } from './sandbox';

/** Takes away the indentation that a text has from the test around it. Its first line is the one after the quote. */
export function dedented(text: string) {
  const [, indent] = /^\n( *)/.exec(text) ?? [];
  return indent === undefined ? text : text.slice(1).replaceAll(new RegExp(`^ {0,${indent.length}}`, 'gm'), '');
}

/** A project of these files, with each answer as a list of short texts. A `?` marks what is inferred. */
export async function questionsAbout(box: Sandbox, files: Record<string, string>) {
  const written: Files = Object.fromEntries(Object.entries(files).map(([path, text]) => [path, dedented(text)]));
  const engine = await indexed(box, written);
  const mark = ({ certainty }) => (certainty === 'inferred' ? '?' : '');
  return {
    engine,
    entries: async (kind?) => {
      const { items } = await engine.run('entries', { kind });
      return items.map(({ name, guards }) => [name, ...guards.map((it) => `+${it}`)].join(' ')).sort();
    },
    callers: async (target: string) => {
      const { items } = await engine.run('callers', { target });
      return items.map((it) => `${it.path}:${it.line}${mark(it)}`).sort();
    },
    tablesReached: async (target: string) => {
      const { items } = await engine.run('trace', { target });
      return [
        ...new Set(items.flatMap(({ access, steps }) => (access ? `${access} ${steps.at(-1).name}` : []))),
      ].sort();
    },
  };
}
