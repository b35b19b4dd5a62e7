/** Scripts that a tool wrote, and that are committed all the same. They are copies of other code. */

const DATA_LITERAL = /["'`][\w\s.,:;+/=-]{200,}/g;
/** webpack's hash of the content, or Rollup's: eight characters that are no plain word. */
const HASHED_NAME = /[.-]((?=\d*[a-f])[\da-f]{16,32}|(?![a-z_-]{8}|[\d_-]{8})[\w-]{8})(\.chunk|\.bundle)?\.m?js$/;
const WEBPACK_RUNTIME = /webpackChunk|webpackJsonp|__webpack_require__/;
/** How a bundle of webpack or of Browserify begins, whatever it is called. */
const BUNDLE_START =
  /^\s*(\/\*[^]{0,300}?\*\/\s*)?(["']use strict["'];\s*)?(\(+(self|window|this|globalThis)\W{1,2}webpack(Chunk|Jsonp)|.{0,400}\.code="MODULE_NOT_FOUND",)/;
/** Chunks give each other their code under names of a letter or two. */
const MANGLED_EXPORT = /\bexport\s*\{\s*[\w$]+ as [\w$]{1,2}\s*[,}]/;
const MANGLED_IMPORT = /\bimport\s*\{\s*[\w$]{1,2} as [^}]*\}\s*from\s*["']([^"']+)/g;

export function isMinified({ path, lines }: { path: string; lines: number }, text: string): boolean {
  const isDense = ({ length }: string): boolean => length > 20_000 && length / lines > 2000;
  // A drawing's outline or embedded data makes long lines too, but is no code.
  const isDenseCode = isDense(text) && isDense(text.replace(DATA_LITERAL, ''));
  return /\.min\.[cm]?js$/i.test(path) || isDenseCode || BUNDLE_START.test(text.slice(0, 1000)) || isChunk(path, text);
}

export function hasHashedName(path: string): boolean {
  return HASHED_NAME.test(path);
}

/** The name alone does not tell: `1700000000-AddUsers.js` is a migration. */
function isChunk(path: string, text: string): boolean {
  if (!hasHashedName(path)) return false;
  const importsChunk = Array.from(text.matchAll(MANGLED_IMPORT)).some(([, source = '']) => hasHashedName(source));
  return importsChunk || MANGLED_EXPORT.test(text) || WEBPACK_RUNTIME.test(text);
}
