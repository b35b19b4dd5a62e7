import type { Access } from '../../../../model/schema-facts';
import { type Call, itemsOf, plainText } from '../../../api';
import { type Ref, tableRef, type Use } from '../findings';
import { entriesOf } from './values';

export const JOIN = /^(join|(inner|left|right|full|cross|outer)(Outer)?Join)$/;
const NAMES_SUBQUERY = /^(with(Recursive|(Not)?Materialized)?|as)$/;

/** In a call's first argument: `'users'`, `'users as u'`, a list of them, or `{ u: 'users' }`. */
export function tablesIn(call: Call, access: Access): Use[] {
  const value = call.at(0);
  const written = [value, ...itemsOf(value), ...entriesOf(value).map(([, name]) => name)];
  const names = written.flatMap((it) => plainText(it)?.trim().split(/\s/, 1) ?? []);
  return names.map((name) => ({ ref: tableRef(name), access, isOptional: namesSubquery(call, name) || undefined }));
}

function namesSubquery({ file }: Call, name: string): boolean {
  return file.code.calls.some(
    ({ callee, args: [first] }) =>
      typeof first === 'string' && first.startsWith(name) && NAMES_SUBQUERY.test(file.lastNameOf(callee) ?? ''),
  );
}

/** What `b.area` refers to in a chain that joins tables by their names, as in `selectFrom('beds as b')`. */
export function tablesByQualifier(chain: readonly Call[]): Map<string, Ref> {
  const isJoined = chain.some(({ name = '' }) => JOIN.test(name));
  const naming = isJoined
    ? chain.filter(({ name = '' }, at) => at === 0 || JOIN.test(name) || /from$/i.test(name))
    : [];
  const tables = new Map<string, Ref>();
  for (const call of naming) {
    const [, table, alias] = /^([a-z_\d]+)(?: as (\w+))?$/.exec(plainText(call.at(0)) ?? '') ?? [];
    if (table && call.name !== 'createQueryBuilder') tables.set(alias ?? table, tableRef(table));
  }
  return tables;
}
