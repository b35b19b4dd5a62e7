import { type Expr, METHOD_OVERRIDE } from '../../model/code-facts';
import { componentNameOf } from '../../text/words';
import { SourceLines } from '../source-lines';
import { ts } from './compiler';
import { addElement } from './elements';
import { textExpr } from './literals';
import { type Attribute, type Dialect, scanMarkup, type Snippet, type Tag } from './markup-scanner';
import { bindPattern, declaredNames } from './patterns';
import { SourceText } from './source-text';
import { textOf } from './syntax';
import type { Walk } from './walk';

const MAX_FORM = 10_000;
const PIPE = /(?<!\|)\|\s*(\w+)/g;
const OWN_DIRECTIVE = /^\*?((?!ng[A-Z]|form[A-Z]|router[A-Z]|view[A-Z])[a-z]+[A-Z]\w*)$/;

/** Walks the tags and the expressions of a template as if they were code at the top of its file. */
export class MarkupWalk {
  private readonly lines: SourceLines;

  constructor(
    private readonly walk: Walk,
    private readonly text: string,
    private readonly dialect: Dialect,
    firstLine = 1,
  ) {
    this.lines = new SourceLines(text, firstLine);
  }

  all(): void {
    this.walk.names.inBlock(() => {
      for (const piece of scanMarkup(this.text, this.dialect)) {
        if ('code' in piece) this.snippet(piece);
        else this.tag(piece, piece.attributes.toSorted(declaringFirst));
      }
    });
  }

  /** Only these attributes, for a template whose names are not those of the file around it. */
  tags(wanted: RegExp): void {
    for (const piece of scanMarkup(this.text, this.dialect)) {
      if ('name' in piece)
        this.tag(
          piece,
          piece.attributes.filter(({ name }) => wanted.test(name)),
        );
    }
  }

  private tag({ name, offset }: Tag, attributes: Attribute[]): void {
    const isComponent =
      this.dialect !== 'html' && (/^[A-Z]/.test(name) || (this.dialect === 'vue' && name.includes('-')));
    const code = componentNameOf(name);
    const callee = isComponent ? this.snippet({ code, offset }, 'expression') : name.toLowerCase();
    const props = attributes.map((it): [string, Expr] => [
      this.dialect === 'html' ? it.name.replace(/^[A-Z]+$/, (all) => all.toLowerCase()) : it.name,
      this.value(it),
    ]);
    const line = this.lines.lineAt(offset);
    if (this.dialect === 'html') this.noteSelectors(name, attributes, line);
    else if (typeof callee === 'object' && callee?.kind === 'global') this.noteName(code, line);
    const override = callee === 'form' ? this.methodOverrideAfter(offset) : undefined;
    if (override) props.push([METHOD_OVERRIDE, override]);
    addElement(this.walk, callee, props, line);
  }

  /** A custom element has a hyphen, and by convention a directive's attribute is in camel case. */
  private noteSelectors(element: string, attributes: Attribute[], line: number): void {
    if (element.includes('-')) this.noteName(element, line);
    for (const { name, parts } of attributes) {
      const [, directive] = OWN_DIRECTIVE.exec(name) ?? [];
      if (directive) this.noteName(directive, line);
      const code = parts.map((part) => (typeof part === 'object' ? part?.code : '')).join(' ');
      for (const [, pipe = ''] of code.matchAll(PIPE)) this.noteName(pipe, line);
    }
  }

  /** What no import explains may be registered for all templates. */
  private noteName(name: string, line: number): void {
    (this.walk.code.templateCalls ??= []).push([name, line]);
  }

  /** The value of a hidden field `_method` in the form that begins here. */
  private methodOverrideAfter(offset: number): string | undefined {
    const [form = ''] = this.text.slice(offset + 1, offset + MAX_FORM).split(/<\/?form\b/i, 1);
    const [field = ''] = /<input\b[^>]*\bname=["']_method["'][^>]*>/i.exec(form) ?? [];
    return /\bvalue=["'](put|patch|delete)["']/i.exec(field)?.[1];
  }

  private value({ parts }: Attribute): Expr {
    const exprs = parts.map((part) => (typeof part === 'string' ? textExpr(part) : part && this.snippet(part)));
    return exprs.length === 1 ? (exprs[0] ?? null) : { kind: 'template', parts: ['', ...exprs] };
  }

  private snippet(snippet: Snippet, use: 'expression' | 'passedValue' = 'passedValue'): Expr {
    const { code, declares } = snippet;
    // A page has no names of its own to use, so only calls and paths are worth a parse. A review also asks what is read.
    if (this.dialect === 'html' && !declares && !/[(/]/.test(code)) {
      if (this.walk.code.details && /\w\??\.\w/.test(code) && !/=>|[^=!<>]=[^=]|`/.test(code))
        this.expressionOf(snippet, use);
      return null;
    }
    const value = this.expressionOf(snippet, use);
    if (declares)
      this.declare(declares.patterns, declares.isLoop ? { kind: 'item', of: value } : value, snippet.offset);
    return value;
  }

  /** Where a block ends is not known, so its variables last until they are declared again, and hide none of the script's. */
  private declare(patterns: string, first: Expr, offset: number): void {
    const { walk } = this;
    const text = `let [${patterns}]`;
    const [statement] = ts.createSourceFile('snippet.ts', text, ts.ScriptTarget.Latest).statements;
    const list =
      statement && ts.isVariableStatement(statement) ? statement.declarationList.declarations[0]?.name : undefined;
    const [element] = list && ts.isArrayBindingPattern(list) ? list.elements : [];
    if (!element || !ts.isBindingElement(element)) return;
    const names = declaredNames(element.name).map(textOf);
    for (const name of names) walk.names.forget(name);
    if (names.some((name) => walk.names.declared(name) !== undefined)) return;
    walk.inMarkup(new SourceText(text, this.lines.lineAt(offset)), () => bindPattern(walk, element.name, first));
  }

  private expressionOf({ code, offset }: Snippet, use: 'expression' | 'passedValue'): Expr {
    const text = /^\s*\{/.test(code) ? `(${code})` : code;
    const { statements } = ts.createSourceFile('snippet.tsx', text, ts.ScriptTarget.Latest);
    const values = this.walk.inMarkup(new SourceText(text, this.lines.lineAt(offset)), () =>
      statements.filter((it) => ts.isExpressionStatement(it)).map(({ expression }) => this.walk[use](expression)),
    );
    return values[0] ?? null;
  }
}

/** The other attributes of a tag see the variables of its loop. */
function declaringFirst(a: Attribute, b: Attribute): number {
  const declares = ({ parts: [part] }: Attribute): number =>
    Number(typeof part === 'object' && part?.declares !== undefined);
  return declares(b) - declares(a);
}
