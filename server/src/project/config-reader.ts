import {
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseDocument,
  type YAMLError,
  type YAMLMap,
} from 'yaml';
import { UserError } from '../model/errors';
import type { Shape } from './config-shape';

const QUOTE_IT = 'Put quotes around a value that starts with *, !, &, @ or [, or that holds ": ".';
const MOST_VALUES = 50_000;

/** Reads YAML into plain values of a given shape. Every mistake names its line. */
export class ConfigReader {
  private readonly lines = new LineCounter();
  private readonly document: Document;
  private readonly origins = new WeakMap<object, Node>();
  private values = 0;

  constructor(
    text: string,
    private readonly fileName: string,
  ) {
    // In the failsafe schema every scalar is text, so `name: 2024` and `PORT: 080` stay as they were typed.
    this.document = parseDocument(text, { schema: 'failsafe', lineCounter: this.lines, prettyErrors: false });
    const error = this.document.errors[0] ?? this.document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
    if (!error) return;
    // What a copy from a web page or a chat brings along.
    const pasted = /^```|(?:^ *|:)\u00a0/m.exec(text);
    if (pasted)
      throw this.errorAt(
        pasted.index,
        'The line holds a Markdown fence or a no-break space.',
        'Delete the fence, or type a plain space.',
      );
    throw this.errorAt(error.pos[0], `${error.message.replace(/\.$/, '')}.`, remedyFor(error));
  }

  /** Undefined for an empty file. */
  read(shape: Shape): unknown {
    return this.value(this.document.contents, shape, 'The file');
  }

  /** An error at a mapping that `read` returned. */
  errorIn(value: object, problem: string, remedy: string): UserError {
    return this.errorAtNode(this.origins.get(value), problem, remedy);
  }

  /** The line of a mapping that `read` returned. */
  lineOf(value: object): number {
    return this.lines.linePos(this.origins.get(value)?.range?.[0] ?? 0).line;
  }

  private value(source: unknown, shape: Shape, name: string): unknown {
    const node = (isAlias(source) ? source.resolve(this.document) : source) as Node | null | undefined;
    if (isAlias(source) && !node) throw this.errorAtNode(source, `*${source.source} is read as an alias.`, QUOTE_IT);
    if (++this.values > MOST_VALUES)
      throw this.errorAtNode(node, 'The file holds too many values.', 'Use fewer aliases.');
    if (!node || (isScalar(node) && node.type === 'PLAIN' && /^(?:|~|null)$/i.test(String(node.value))))
      return undefined;

    if (shape.type === 'object') {
      if (isMap(node)) return this.mapping(node, shape, name);
      const key = shape.required?.[0] ?? Object.keys(shape.properties ?? {})[0] ?? 'name';
      throw this.errorAtNode(node, `${name} must hold keys with values.`, `Write it as "${key}: ...", with the space.`);
    }
    if (shape.type === 'array') {
      if (!isSeq(node))
        throw this.errorAtNode(node, `${name} must be a list.`, 'Write [a, b], or one "- item" a line.');
      return node.items.flatMap((item) => this.value(item, shape.items, `An item of ${name}`) ?? []);
    }
    if (!isScalar(node)) throw this.errorAtNode(node, `${name} must be a single value.`, QUOTE_IT);
    const text = String(node.value).trim();
    if (shape.type === 'boolean') {
      if (/^(?:true|yes|on|false|no|off)$/i.test(text)) return /^(?:true|yes|on)$/i.test(text);
      throw this.errorAtNode(node, `${name} cannot be "${text}".`, 'Use true or false.');
    }
    if (shape.type === 'integer') {
      const number = /^(?:\d+|\d{1,3}(?:[_, ]\d{3})+)$/.test(text) ? Number(text.replace(/\D/g, '')) : NaN;
      if (number >= shape.minimum && number <= shape.maximum) return number;
      throw this.errorAtNode(
        node,
        `${name} cannot be "${text}".`,
        `Use a whole number from ${shape.minimum} to ${shape.maximum}.`,
      );
    }
    if (shape.enum) {
      const choice = shape.enum.find((option) => spelling(option) === spelling(text));
      if (choice) return choice;
      throw this.errorAtNode(node, `${name} cannot be "${text}".`, `Use ${shape.enum.join(' or ')}.`);
    }
    if (shape.pattern && !new RegExp(shape.pattern).test(text)) {
      throw this.errorAtNode(node, `${name} cannot be "${text}".`, shape.patternErrorMessage ?? '');
    }
    return text;
  }

  private mapping(node: YAMLMap, shape: Extract<Shape, { type: 'object' }>, name: string): object {
    const known = Object.keys(shape.properties ?? {});
    const entries = new Map<string, unknown>();
    for (const pair of node.items) {
      const keyNode = pair.key as Node;
      const written = isScalar(keyNode) ? String(keyNode.value) : '';
      const key = known.find((option) => spelling(option) === spelling(written));
      const inner = key === undefined ? shape.additionalProperties : shape.properties?.[key];
      if (!inner) throw this.errorAtNode(keyNode, `"${written}" is not a known key here.`, suggestKey(written, known));
      if (entries.has(key ?? written))
        throw this.errorAtNode(keyNode, `"${written}" is given twice.`, 'Keep one of them.');
      entries.set(key ?? written, this.value(pair.value, inner, `"${written}"`));
    }
    const missing = shape.required?.find((key) => !entries.get(key));
    if (missing) throw this.errorAtNode(node, `${name} has no "${missing}".`, `Add "${missing}: ...".`);
    const result = Object.fromEntries([...entries].filter(([, value]) => value !== undefined));
    this.origins.set(result, node);
    return result;
  }

  private errorAtNode(node: Node | null | undefined, problem: string, remedy: string): UserError {
    return this.errorAt(node?.range?.[0] ?? 0, problem, remedy);
  }

  private errorAt(offset: number, problem: string, remedy: string): UserError {
    const line = Math.max(1, this.lines.linePos(offset).line);
    return new UserError('configuration', `${this.fileName}:${line}: ${problem}`, remedy);
  }
}

function remedyFor({ code }: YAMLError): string {
  if (code === 'TAB_AS_INDENT') return 'Indent with spaces.';
  if (code === 'DUPLICATE_KEY') return 'Keep one of them.';
  if (code === 'MULTIPLE_DOCS') return 'Remove the "---" line.';
  if (code === 'BAD_DQ_ESCAPE') return 'Write paths with "/", or in single quotes.';
  return `Check the indentation, brackets and quotes up to this line. ${QUOTE_IT}`;
}

/** `off_limits`, `off-limits` and `offLimits` are one key. */
function spelling(key: string): string {
  return key.toLowerCase().replace(/[\s_-]/g, '');
}

function suggestKey(written: string, known: string[]): string {
  const start = spelling(written).slice(0, 3);
  const near = start && known.find((key) => spelling(key).startsWith(start));
  return `${near ? `Did you mean "${near}"? ` : ''}The keys here are: ${known.join(', ')}.`;
}
