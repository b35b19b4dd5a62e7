import type { Reference } from './references';

const FIELD = /^(?:globs|paths|applyTo):(.*)$/;
const GLOB = /(?:\{[^}]*\}|[^\s,'"[\]]|\[(?=[\w.]+\])[\w.]+\])+/g;

/** The globs in a rule file's front matter, which say for which files an agent loads it. Cursor's are no valid YAML. */
export function globsIn(text: string): Reference[] {
  const lines = text.split('\n');
  const end = lines[0]?.trim() === '---' ? lines.findIndex((line, at) => at > 0 && line.trim() === '---') : -1;
  let isInField = false;
  return lines.slice(0, Math.max(0, end)).flatMap((content, at) => {
    const inline = FIELD.exec(content)?.[1];
    const item = isInField ? /^\s*- (.*)$/.exec(content)?.[1] : undefined;
    isInField = inline !== undefined || item !== undefined;
    const value = inline ?? item ?? '';
    return Array.from(value.replace(/\s#.*/, '').matchAll(GLOB), ({ 0: glob, index }): Reference => {
      return { kind: 'glob', text: glob, line: at + 1, column: content.length - value.length + index + 1 };
    }).filter(({ text: glob }) => !glob.startsWith('!'));
  });
}
