import { type Call, plainText, stepsOf } from '../api';
import { routineRef, tableRef, type Use } from '../shared/tables/findings';
import { externalsOf, textOption } from '../shared/tables/reading/values';

/** The bulk loads of asyncpg and pandas. */
const LOADS_TABLE = /^(copy_(records_)?to_table|to_sql)$/;
const CLICKHOUSE = /^(@clickhouse\/client(-web)?|clickhouse_connect)$/;

/** Calls of a driver that take a table's or a procedure's name, and no statement. */
export function usesByName(call: Call): Use[] {
  const procedure = call.name === 'callproc' ? plainText(call.at(0)) : undefined;
  if (procedure !== undefined) return [{ ref: routineRef(procedure), access: 'reads', fields: [] }];
  const table = tableWrittenBy(call);
  return table === undefined ? [] : [{ ref: tableRef(table), access: 'writes' }];
}

function tableWrittenBy(call: Call): string | undefined {
  const { name = '' } = call;
  if (LOADS_TABLE.test(name)) return plainText(call.at(0));
  if (name === 'copy_from') return plainText(call.argument('table', 1));
  if (!/^(insert(_df)?|update|delete)$/.test(name)) return undefined;
  const callees = externalsOf(call.callee);
  if (callees.some((it) => CLICKHOUSE.test(it.package)))
    return textOption(call.at(0), 'table') ?? plainText(call.argument('table', 0));
  // SQLAlchemy's `table("logs")` declares nothing.
  const clause = callees.flatMap(stepsOf).find((it) => it.package === 'sqlalchemy' && it.call?.name === 'table');
  return plainText(clause?.call?.at(0));
}
