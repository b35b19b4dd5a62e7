import type { PrismaField, PrismaModel } from '../../model/schema-facts';
import type { Block, Entry } from './blocks';

/** An attribute's arguments, each as its names and strings; the one without a label has the empty key. */
function argumentsOf(tokens: string[], attribute: string): Map<string, string[]> | undefined {
  let at = tokens.indexOf(attribute);
  if (at < 0) return undefined;
  const found = new Map<string, string[]>();
  let label = '';
  let depth = 0;
  if (tokens[at + 1] !== '(') return found;
  for (at++; at < tokens.length; at++) {
    const token = tokens[at] ?? '';
    if (token === '(') depth++;
    else if (token === ')' && --depth === 0) break;
    else if (depth !== 1 || /^[[\],:)]$/.test(token)) continue;
    else if (tokens[at + 1] === ':') label = token;
    else found.set(label, [...(found.get(label) ?? []), token.replace(/^"|"$/g, '')]);
  }
  return found;
}

function nameArgument(found: Map<string, string[]> | undefined): string | undefined {
  return (found?.get('') ?? found?.get('name'))?.[0];
}

function withoutNamespace(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1);
}

function readField({ line, tokens }: Entry, keys: { primary: string[]; unique: string[] }): PrismaField[] {
  const [name, type] = tokens;
  if (!name || !type || /^[@+]/.test(name)) return [];
  const firstAttribute = tokens.findIndex((token) => token.startsWith('@'));
  const modifiers = firstAttribute < 0 ? tokens : tokens.slice(0, firstAttribute);
  const field: PrismaField = {
    name,
    column: nameArgument(argumentsOf(tokens, '@map')) ?? name,
    line,
    type: withoutNamespace(type),
  };
  if (modifiers.includes('[')) field.list = true;
  if (modifiers.includes('?')) field.optional = true;
  if (tokens.includes('@id') || keys.primary.includes(name)) field.primary = true;
  if (tokens.includes('@unique') || keys.unique.includes(name)) field.unique = true;
  const relation = argumentsOf(tokens, '@relation');
  if (relation) {
    field.relation = { fields: relation.get('fields') ?? [], references: relation.get('references') ?? [] };
    if (relation.get('onDelete')?.[0] === 'Cascade') field.relation.cascades = true;
    if (nameArgument(relation)) field.relation.name = nameArgument(relation);
  }
  return [field];
}

function readModel({ keyword, name, line, entries }: Block, blocks: Block[]): PrismaModel {
  const attributes = (attribute: string): Map<string, string[]>[] =>
    entries.flatMap(({ tokens }) => argumentsOf(tokens, attribute) ?? []);
  const fieldLists = (attribute: string): string[][] =>
    attributes(attribute).map((found) => found.get('') ?? found.get('fields') ?? []);
  const keys = {
    primary: fieldLists('@@id').flat(),
    unique: fieldLists('@@unique').flatMap((fields) => (fields.length === 1 ? fields : [])),
  };
  const fields = entries.flatMap((entry) => readField(entry, keys));
  // A variant that maps no table of its own lives in that of its base.
  const baseName = nameArgument(attributes('@@base')[0]);
  const base = baseName === undefined ? undefined : blocks.find((it) => it.name === baseName);
  const table = nameArgument(attributes('@@map')[0]) ?? (base ? readModel(base, []).table : name);
  const model: PrismaModel = { name, table, line, fields };
  if (keyword === 'view') model.view = true;
  return model;
}

export function readModels(blocks: Block[]): PrismaModel[] {
  const mixins = new Map(blocks.filter(({ keyword }) => keyword === 'mixin').map((it) => [it.name, it.entries]));
  const withMixins = (entry: Entry): Entry[] => {
    const [sign, name = ''] = entry.tokens;
    return (sign === '+' ? mixins.get(withoutNamespace(name)) : undefined) ?? [entry];
  };
  return blocks
    .filter(({ keyword }) => keyword === 'model' || keyword === 'view')
    .map((block) => readModel({ ...block, entries: block.entries.flatMap(withMixins) }, blocks));
}
