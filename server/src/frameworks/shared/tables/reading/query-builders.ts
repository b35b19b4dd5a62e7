import type { Access } from '../../../../model/schema-facts';
import { itemsOf, plainText, type Value } from '../../../api';
import { tableRef, type Use } from '../findings';
import { entriesOf } from './values';

export const JOIN = /^(join|(inner|left|right|full|cross|outer)(Outer)?Join)$/;

/** `'users'`, `'users as u'`, a list of them, or `{ u: 'users' }`. */
export function tablesIn(value: Value | undefined, access: Access): Use[] {
  const names = [value, ...itemsOf(value), ...entriesOf(value).map(([, name]) => name)].flatMap(
    (it) => plainText(it) ?? [],
  );
  return names.map((name) => ({ ref: tableRef(name.trim().split(/\s/)[0] ?? ''), access }));
}
