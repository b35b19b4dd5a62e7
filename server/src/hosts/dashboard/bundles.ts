import type { MemoryBundle } from '../../model/memory';
import { isJsonObject, parseJsonObject, refuseNewerFormat, STATE_FORMAT } from '../../platform/state-format';
import { compareText } from '../../text/order';

// These checks are by hand, as they travel inside every report's page.
function hasTexts(value: unknown, ...fields: string[]): value is Record<string, unknown> {
  return isJsonObject(value) && fields.every((field) => typeof value[field] === 'string');
}

const isListOf = (value: unknown, test: (item: unknown) => boolean): boolean =>
  Array.isArray(value) && value.every(test);

function isChunk(value: unknown): boolean {
  return (
    hasTexts(value, 'id', 'agent', 'kind', 'date', 'title') &&
    isListOf(value.messages, (it) => hasTexts(it, 'role', 'time', 'text')) &&
    isListOf(value.code, (it) => hasTexts(it, 'path', 'state'))
  );
}

function isStatement(value: unknown): boolean {
  return (
    hasTexts(value, 'id', 'chunk', 'agent', 'date', 'type', 'state', 'text') &&
    isListOf(value.links, (it) => hasTexts(it, 'type', 'to')) &&
    isListOf(value.flags, (it) => typeof it === 'string')
  );
}

export function parseBundle(text: string): MemoryBundle {
  const bundle = parseJsonObject(text.trim());
  refuseNewerFormat(bundle, 'That bundle');
  if (isListOf(bundle?.chunks, isChunk) && isListOf(bundle?.statements, isStatement))
    return bundle as unknown as MemoryBundle;
  throw new Error('That is not a bundle that a memory report exported. Nothing was merged.');
}

/** Chunks newest first and statements oldest first. Of two with one id, the later bundle's counts. */
export function mergeBundles(bundles: MemoryBundle[]): MemoryBundle {
  const unique = <Item extends { id: string; date: string }>(items: Item[]): Item[] =>
    [...new Map(items.map((item) => [item.id, item])).values()].sort((a, b) => compareText(a.date, b.date));
  return {
    formatVersion: STATE_FORMAT,
    chunks: unique(bundles.flatMap(({ chunks }) => chunks)).reverse(),
    statements: unique(bundles.flatMap(({ statements }) => statements)),
  };
}
