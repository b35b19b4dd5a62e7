import type { Access } from '../../../../model/schema-facts';
import { type Call, itemsOf, plainText } from '../../../api';
import { tableRef, type Use } from '../findings';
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
