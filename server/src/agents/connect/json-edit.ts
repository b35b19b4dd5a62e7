import { createScanner, findNodeAtLocation, type JSONPath, type Node, type ParseError, parseTree } from 'jsonc-parser';
import { Uneditable } from './part';

// jsonc-parser's own `modify` reformats the neighbours of what it changes, so these edits only take its tree.

function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  if (errors[0]) throw new Uneditable(`is not valid JSON (line ${text.slice(0, errors[0].offset).split('\n').length})`);
  if (tree?.type !== 'object') throw new Uneditable('holds no JSON object');
  return tree;
}

/** Whether it holds nothing but comments. */
export function isBlank(text: string): boolean {
  const scanner = createScanner(text, true);
  scanner.scan();
  return scanner.getTokenOffset() === text.length;
}

/** With an object to add to. */
export function withObject(text: string): string {
  if (!text.trim()) return '{}\n';
  return isBlank(text) ? `${text}${text.endsWith('\n') ? '' : lineEnd(text)}{}${lineEnd(text)}` : text;
}

/** The node at `path`, unless it or one above it is missing. Throws if one has another type, or stands twice. */
export function nodeAt(text: string, path: readonly string[], type?: Node['type']): Node | undefined {
  let node: Node | undefined = treeOf(text);
  for (const [depth, key] of path.entries()) {
    const found: Node[] = node.children?.filter(({ children }) => children?.[0]?.value === key) ?? [];
    if (found.length > 1) throw new Uneditable(`has "${key}" twice`);
    node = found[0]?.children?.[1];
    if (!node) return undefined;
    const expected = depth < path.length - 1 ? 'object' : type;
    if (expected && node.type !== expected) throw new Uneditable(`has a "${key}" that is no ${expected}`);
  }
  return node;
}

/** ASCII alone, which suits a file of any encoding. */
export function asciiJson(value: unknown, indent?: string): string {
  return JSON.stringify(value, undefined, indent).replace(
    /[\u007f-\uffff]/g,
    (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Sets a member, and makes the objects above it. */
export function withValue(text: string, path: readonly string[], value: unknown): string {
  const old = nodeAt(text, path);
  if (old) return splice(text, old.offset, endOf(old), formatted(text, value, indentAt(text, old.offset)));
  const [key = '', above] = [path.at(-1), path.slice(0, -1)];
  const parent = nodeAt(text, above, 'object');
  return parent ? appended(text, parent, `${asciiJson(key)}: `, value) : withValue(text, above, { [key]: value });
}

/** Appends to a list, and makes the list. */
export function withItem(text: string, path: readonly string[], value: unknown): string {
  const list = nodeAt(text, path, 'array');
  return list ? appended(text, list, '', value) : withValue(text, path, [value]);
}

/** Removes a member or an item, and then whatever that leaves empty, short of the whole object. Comments stay. */
export function without(text: string, path: JSONPath): string {
  const found = findNodeAtLocation(treeOf(text), path);
  const node = found?.parent?.type === 'property' ? found.parent : found;
  const container = node?.parent;
  if (!node || !container?.children) return text;
  const previous = container.children[container.children.indexOf(node) - 1];
  const following = commaAfter(text, node);
  const preceding = previous && following === undefined ? commaAfter(text, previous) : undefined;
  const rest = following === undefined ? text : splice(text, following, following + 1, '');
  const start = text.slice(0, node.offset).trimEnd().length;
  // What follows on the same line must not slip into a comment on the line before.
  const mustKeepBreak =
    /\/\/[^\r\n]*$/.test(text.slice(previous ? endOf(previous) : container.offset, start)) &&
    !/^[ \t]*[\r\n]/.test(rest.slice(endOf(node)));
  let result = splice(rest, mustKeepBreak ? node.offset : start, endOf(node), '');
  if (preceding !== undefined) result = splice(result, preceding, preceding + 1, '');
  const inside = [container.offset + 1, endOf(container) - 1 - (text.length - result.length)] as const;
  if (result.slice(...inside).trim() !== '') return result;
  return path.length > 1 ? without(result, path.slice(0, -1)) : splice(result, ...inside, '');
}

function appended(text: string, container: Node, label: string, value: unknown): string {
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  const end = text.slice(0, close).trimEnd().length;
  const outer = indentAt(text, container.offset);
  const isOneLine = !/[\r\n]/.test(text.slice(container.offset, close));
  const indent = last && !isOneLine ? indentAt(text, last.offset) : outer + indentUnit(text);
  const member =
    isOneLine && last
      ? ` ${label}${asciiJson(value)}`
      : `${lineEnd(text)}${indent}${label}${formatted(text, value, indent)}`;
  if (!last) return splice(text, end, isOneLine ? close : end, member + (isOneLine ? lineEnd(text) + outer : ''));
  if (commaAfter(text, last) !== undefined) return splice(text, end, end, `${member},`);
  return splice(splice(text, end, end, member), endOf(last), endOf(last), ',');
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

export const lineEnd = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');
const endOf = (node: Node): number => node.offset + node.length;
const splice = (text: string, from: number, to: number, insert: string): string =>
  text.slice(0, from) + insert + text.slice(to);
const indentUnit = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';

function formatted(text: string, value: unknown, indent: string): string {
  return asciiJson(value, indentUnit(text)).replaceAll('\n', lineEnd(text) + indent);
}
