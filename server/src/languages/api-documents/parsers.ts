import { parse as parseJson } from 'jsonc-parser';
import { parseDocument } from 'yaml';
import type { CallFact } from '../../model/code-facts';
import { isJsonObject } from '../../platform/state-format';
import { emptyCode } from '../empty-code';
import { type LocatingParser, locateLines, textFingerprint } from '../located-syntax';
import { moduleSymbol } from '../module-symbol';
import { SourceLines } from '../source-lines';

const METHOD = /^(get|post|put|patch|delete|head|options)$/;
const OPERATION_START = /^(?=(?:query|mutation|subscription|fragment)\b|\{)/m;
/** Which fields an operation selects does not depend on them, and they may be secrets. */
const TEXT_OR_COMMENT = /"{3}[^]*?"{3}|"(?:\\.|[^"\\\n])*"|#.*/g;

type Statement = [offset: number, ...args: string[]];

/** A document reads as a list of calls of one function, which a framework then takes up. It is fingerprinted as text. */
function documentParser(name: string, statementsOf: (text: string, path: string) => Statement[]): LocatingParser {
  return {
    parse(path, text) {
      const lines = new SourceLines(text);
      const fingerprint = textFingerprint(path, text);
      const code = emptyCode();
      code.calls = statementsOf(text, path).map(([offset, ...args]): CallFact => ({
        callee: { kind: 'global', name },
        args,
        scope: 0,
        line: lines.lineAt(offset),
      }));
      code.scopes[0]?.calls.push(...code.calls.keys());
      const symbols = [moduleSymbol(lines.lineAt(text.trimEnd().length), fingerprint)];
      return { outline: { symbols, fingerprint, textFingerprint: fingerprint }, code };
    },
    locate: (path, text) => locateLines(text, path),
  };
}

export const graphqlParser = documentParser('gql', (text) => {
  let offset = 0;
  return text.split(OPERATION_START).flatMap((operation): Statement[] => {
    const start = offset;
    offset += operation.length;
    return operation.search(OPERATION_START) === 0
      ? [[start, operation.replace(TEXT_OR_COMMENT, (it) => (it.startsWith('#') ? '' : '""'))]]
      : [];
  });
});

export const openApiParser = documentParser('operation', (text, path) => {
  const document = documentOf(text, path);
  if (!isJsonObject(document) || !isJsonObject(document.paths)) return [];
  const [server]: unknown[] = Array.isArray(document.servers) ? document.servers : [];
  const url = isJsonObject(server) ? server.url : document.basePath;
  const base = typeof url === 'string' ? url.replace(/^(\w+:\/\/[^/]*|\{\w+\})/, '') : '';
  return Object.entries(document.paths).flatMap(([pattern, item]) => {
    const start = Math.max(0, ...[`"${pattern}"`, `'${pattern}'`, ` ${pattern}:`].map((key) => text.indexOf(key)));
    const methods = Object.keys(isJsonObject(item) ? item : {}).filter((it) => METHOD.test(it));
    return methods.map((method): Statement => [
      start + Math.max(0, text.slice(start).search(`\\b${method}"?:`)),
      method,
      base + pattern,
    ]);
  });
});

/** Undefined for a broken one, which is still listed and searched. */
function documentOf(text: string, path: string): unknown {
  try {
    return /\.json$/i.test(path) ? parseJson(text) : parseDocument(text).toJS();
  } catch {
    return undefined;
  }
}
