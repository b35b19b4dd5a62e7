import { lineEndsOf } from './server-templates';

const SCRIPT_OR_COMMENT = /<!--[^]*?-->|(<script\b(?:"[^"]*"|'[^']*'|[^'">])*>)([^]*?)<\/script\s*>/gi;
const OTHER_TYPE = /\btype\s*=\s*["']?(?!module|text\/(java|type)script|ts|["'])/i;

/** The scripts of a component or a page, each on the lines where it stands, and everything around them. */
export function splitComponent(text: string): { script: string; markup: string; usesJsx: boolean } {
  let script = '';
  let markup = '';
  let usesJsx = false;
  let end = 0;
  for (const { 0: whole, 1: tag, 2: body, index } of text.matchAll(SCRIPT_OR_COMMENT)) {
    const before = text.slice(end, index);
    const isCode = tag !== undefined && body !== undefined && !OTHER_TYPE.test(tag);
    markup += before;
    script += lineEndsOf(before) + (isCode ? `${lineEndsOf(tag)}${body};` : lineEndsOf(whole));
    usesJsx ||= isCode && /\blang\s*=\s*["']?[jt]sx/i.test(tag);
    end = index + whole.length;
  }
  return { script, markup: markup + text.slice(end), usesJsx };
}
