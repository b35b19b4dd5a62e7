import { lineEndsOf } from './server-templates';

const TAG_WITH_ATTRIBUTES =
  /^[ \t]*(?:[\w.#-]+: +)*([a-z][\w-]*)[\w.#-]*\(((?:"[^"\n]*"|'[^'\n]*'|`[^`]*`|\([^()]*\)|[^()"'`])*)\).*/;
/** A comment or a script holds the lines that are indented further. */
const BLOCK = /^([ \t]*)(\/\/.*|script(?:\([^)\n]*\))?\.[ \t]*$)((?:\n(?:\1[ \t]+.*|[ \t]*$))*)/;
const PART = /^[ \t]*(?:extends|include) +(\S+).*/;
const LINE = new RegExp([BLOCK, TAG_WITH_ATTRIBUTES, PART, /^.+/].map(({ source }) => source).join('|'), 'gm');
const TERM = /"[^"]*"|'[^']*'|`[^`]*`|[\w$.[\]]+(?:\([^()]*\))?/.source;
const ATTRIBUTE = new RegExp(String.raw`([\w-]+)\s*!?=\s*((?:${TERM})(?:\s*[+?:]\s*(?:${TERM}))*)`, 'g');

/** The tags with attributes, the scripts and the includes of a Pug template, as HTML on the same lines. */
export function htmlOfPug(text: string): string {
  return text.replace(LINE, (_, ...parts: (string | undefined)[]) => {
    const [, opening, body = '', tag, attributes = '', part] = parts;
    if (opening?.startsWith('script')) return `<script>${body.replace(/[#!]\{[^}\n]*\}/g, '0')}</script>`;
    if (tag !== undefined) return `<${tag} ${htmlAttributes(attributes)}>`;
    return part === undefined ? lineEndsOf(body) : `{% include "${part}" %}`;
  });
}

/** A value is an expression, which HTML has as a bound attribute. */
function htmlAttributes(attributes: string): string {
  const written = Array.from(attributes.matchAll(ATTRIBUTE), ([, name, value = '']) => {
    const [, , literal] = /^(["'])([^"']*)\1$/.exec(value) ?? [];
    const oneLine = (literal ?? value.replaceAll('"', "'")).replaceAll('\n', ' ');
    return `${literal === undefined ? ':' : ''}${name}="${oneLine}"`;
  });
  return written.join(' ') + lineEndsOf(attributes);
}
