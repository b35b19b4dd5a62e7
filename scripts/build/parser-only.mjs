// Cuts ts-morph's own compiler down to its scanner and parser, which is all that the bulk pass needs.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../paths.mjs';

const COMPILER = join(root, 'node_modules/@ts-morph/common/dist/typescript.js');
const CALLERS = join(root, 'server/src/languages');

/** The compiler is its source files in a row, each under a `// src/...` line. */
function between(text, from, to) {
  const [start, end] = [from, to].map((name) => text.indexOf(`\n// src/${name}.ts\n`));
  if (start < 0 || end < start) throw new Error(`${COMPILER} has no sections ${from} to ${to}.`);
  return text.slice(start, end);
}

const captures = (text, pattern) => Array.from(text.matchAll(pattern), (match) => match[1]);

function namesInUse() {
  const files = readdirSync(CALLERS, { recursive: true }).filter((file) => file.endsWith('.ts'));
  return files.flatMap((file) => {
    const text = readFileSync(join(CALLERS, file), 'utf8');
    const destructured = captures(text, /\{([^{}]*)\} = ts;/g).flatMap((names) => names.match(/\w+/g));
    return [...captures(text, /(?<![\w.])ts\.(\w+)/g), ...destructured];
  });
}

/** The source of a module whose export `ts` holds the members that `languages/` names. */
export function parserOnlyCompiler() {
  const text = readFileSync(COMPILER, 'utf8');
  const helpers = text.slice(text.indexOf('var __defProp'), text.indexOf('var __copyProps'));
  const whole =
    between(text, 'compiler/corePublic', 'compiler/sys') + between(text, 'compiler/path', 'compiler/commandLineParser');
  const messages = new Set(captures(whole, /\bDiagnostics\.(\w+)/g));
  const body = whole.replace(/^ {2}(\w+): diag\((?:\n(?: {4}.*\n)+)?.*\n/gm, (line, name) =>
    messages.has(name) ? line : '',
  );

  const declared = new Set(captures(body, /^(?:var|function\*?) (\w+)/gm));
  const table = between(text, 'typescript/typescript', 'compiler/corePublic');
  const locals = new Map(Array.from(table.matchAll(/^ {2}(\w+): \(\) => (\w+)/gm), (match) => [match[1], match[2]]));
  // The other names are types.
  const values = [...new Set(namesInUse())].filter((name) => locals.has(name));
  const missing = values.filter((name) => !declared.has(locals.get(name)));
  if (missing.length > 0) throw new Error(`languages/ may use only the compiler's parser, not: ${missing.join(', ')}`);
  const members = values.map((name) => `${name}: ${locals.get(name)}`);
  return `${helpers}var sys;${body}\nexports.ts = { ${members.join(', ')} };\n`;
}
