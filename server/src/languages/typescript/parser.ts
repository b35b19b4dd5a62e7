import type { Expr } from '../../model/code-facts';
import type { FileFacts, ParseOptions } from '../../model/facts';
import { inBase36, type Span, tokenOf } from '../fingerprint';
import { type LocatedSyntax, locateLines, type LocatingParser, textFingerprint } from '../located-syntax';
import { moduleSymbol } from '../module-symbol';
import { ts } from './compiler';
import { type Component, componentOf, walkTemplate } from './components';
import { expression, passedValue } from './expressions';
import { locateNodes } from './locate';
import { SourceText } from './source-text';
import { statements } from './statements';
import { Walk } from './walk';

export function loadParser(): Promise<LocatingParser> {
  return Promise.resolve({ parse, locate });
}

/** For pages, which may be any server's template: their code is read, but their fingerprints are those of text. */
export function loadPageParser(): Promise<LocatingParser> {
  return Promise.resolve({
    parse(path, text, options) {
      const { outline, code } = parse(path, text, options);
      const fingerprint = textFingerprint(path, text);
      return { outline: { symbols: outline.symbols, fingerprint, textFingerprint: fingerprint }, code };
    },
    locate: (path, text) => locateLines(text, path),
  });
}

interface TopLevelStatement {
  span: Span;
  /** The names that it has a say in. */
  touched: Set<string>;
  symbols: string[];
  isCode: boolean;
}

function locate(path: string, text: string): LocatedSyntax {
  const { file, source } = read(path, text);
  return locateNodes(file, source);
}

function read(path: string, text: string): { component?: Component; source: SourceText; file: ts.SourceFile } {
  const component = componentOf(path, text);
  const source = new SourceText(component?.script ?? text);
  const file = parseSyntax(component ? (component.usesJsx ? 'a.tsx' : 'a.ts') : path.toLowerCase(), source.text);
  return { component, source, file };
}

function parse(path: string, text: string, { withDetails }: ParseOptions = {}): FileFacts {
  const { component, source, file } = read(path, text);
  const walk = new Walk(source, { expression, passedValue, statements });
  if (withDetails) walk.code.details = { mentions: [], branches: [] };
  const topLevel = walkModule(walk, file);
  // The compiler of a component makes its default export.
  if (component) walk.exports.set('default', { kind: 'function', scope: 0 });
  if (component) walkTemplate(walk, component);
  finishExports(walk);

  const { symbols, stream } = walk.symbols.finish(file);
  const markup: Span = { start: stream.length, end: stream.length };
  for (const word of component?.markup.replace(/<!--[^]*?(-->|$)/g, ' ').match(/[<>]|[^\s"'<>]+/g) ?? [])
    stream.pushText(word);
  markup.end = stream.length;

  const units = new Map<string, string>();
  for (const { span, touched, symbols: names } of topLevel) {
    const hash = stream.digest([span]) + inBase36(tokenOf(names.join()));
    for (const name of touched) units.set(name, (units.get(name) ?? '') + hash);
  }
  walk.code.units = [...units];

  const fingerprint = stream.digest([...topLevel.filter(({ isCode }) => isCode).map(({ span }) => span), markup]);
  const module = moduleSymbol(Math.max(1, text.trimEnd().split('\n').length), fingerprint);
  const [error] = (file as { parseDiagnostics?: ts.DiagnosticWithLocation[] }).parseDiagnostics ?? [];
  return {
    outline: {
      symbols: [module, ...symbols.sort((a, b) => a.line - b.line)],
      fingerprint: stream.digest([{ start: 0, end: stream.length }]),
      errorLine: error ? source.lineAt(error.start) : component && unclosedScriptLine(text),
    },
    code: walk.code,
  };
}

function unclosedScriptLine(text: string): number | undefined {
  const at = [...text.matchAll(/^<script\b[^>]*(?<!\/)>/gim)].at(-1)?.index;
  return at === undefined || /<\/script\s*>/i.test(text.slice(at)) ? undefined : text.slice(0, at).split('\n').length;
}

/** True from the start of a parse until its end. A time limit stops one without running `catch` or `finally`. */
let isParserDirty = false;

function parseSyntax(name: string, text: string): ts.SourceFile {
  const options = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
  // An aborted parse leaves state behind that gives the next file false errors.
  if (isParserDirty) ts.createSourceFile('reset.ts', '', options);
  isParserDirty = true;
  const file = ts.createSourceFile(name, text, options);
  isParserDirty = false;
  return file;
}

function walkModule(walk: Walk, file: ts.SourceFile): TopLevelStatement[] {
  const topLevel: TopLevelStatement[] = [];
  let symbolCount = 0;
  const exporter = (name: string, value: Expr): void => walk.addExport(name, value);
  walk.noteDirective(file.statements);
  statements(walk, file.statements, exporter, (node) => {
    const isCode = !ts.isDeclarationStatement(node) && !ts.isVariableStatement(node);
    const symbols = walk.symbols.namesSince(symbolCount);
    topLevel.push({ span: walk.symbols.spanOf(node), touched: walk.touched, symbols, isCode });
    walk.touched = new Set();
    symbolCount = walk.symbols.count;
  });
  return topLevel;
}

/** Importers see a variable as the module leaves it. */
function finishExports(walk: Walk): void {
  const markExported = (value: Expr): void => {
    const symbol = typeof value === 'number' ? walk.bindingAt(value).symbol : undefined;
    if (symbol !== undefined) walk.symbols.markExported(symbol);
  };
  for (const [name, value] of walk.exports) {
    markExported(value);
    if (typeof value === 'object' && value?.kind === 'object') for (const [, it] of value.properties) markExported(it);
    walk.code.exports.push([name, typeof value === 'number' ? walk.names.current(value) : value]);
  }
}
