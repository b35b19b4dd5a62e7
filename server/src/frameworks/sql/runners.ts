import type { CallFact, Expr, ScopeFact } from '../../model/code-facts';
import { type Call, type CodeFile, enter, type FunctionValue, is, known } from '../api';
import { scopesWithin } from '../shared/functions';

const DRIVER =
  /^(pg|pg-promise|mysql2?|mariadb|mssql|sqlite3?|better-sqlite3|(node|bun):sqlite|@libsql\/client|@neondatabase\/serverless|@planetscale\/database|psycopg2?|asyncpg|aiosqlite|pymysql|aiomysql|MySQLdb|duckdb|sequelize|typeorm|@prisma\/client)$/;
const TAKES_SQL =
  /^(query|exec|execute(many|script)?|prepare|fetch(row|val)?|none|one|oneOrNone|many|manyOrNone|any|\$\w+RawUnsafe)$/;
const MAX_WRAPPERS = 3;

/** A call whose first argument is a parameter of the function around it. */
type Forwarding = [call: number, parameter: number];

const forwardings = new WeakMap<ScopeFact, Forwarding[]>();

/** Which argument a driver will run, where the call is the driver's or that of a function which passes it on. */
export function positionOfSql(call: Call, depth = 0): number | undefined {
  const callee = known(call.callee);
  if (is(callee, 'external')) return DRIVER.test(callee.package) && TAKES_SQL.test(callee.name ?? '') ? 0 : undefined;
  if (!is(callee, 'function') || depth >= MAX_WRAPPERS) return undefined;
  const forwarded = forwardingsOf(callee).find(
    ([index]) => positionOfSql(call.evaluator.callAt(enter(callee, undefined), index), depth + 1) === 0,
  );
  return forwarded?.[1];
}

/** Only calls named like a query count, which spares the evaluator nearly every function. */
function forwardingsOf({ file, scope }: FunctionValue): Forwarding[] {
  let found = forwardings.get(file.scope(scope));
  if (!found) {
    const calls = scope === 0 ? [] : scopesWithin(file, scope).flatMap((it) => file.scope(it).calls);
    found = calls.flatMap((index) => {
      const { callee, args } = file.code.calls[index] as CallFact;
      const parameter = parameterIn(file, args[0]);
      const isQuery = parameter?.scope === scope && /query|exec|prepare|fetch/i.test(file.lastNameOf(callee) ?? '');
      return isQuery ? [[index, parameter.index] satisfies Forwarding] : [];
    });
    forwardings.set(file.scope(scope), found);
  }
  return found;
}

export function parameterIn(file: CodeFile, expr: Expr | undefined): { scope: number; index: number } | undefined {
  const value = typeof expr === 'number' ? file.code.bindings[expr]?.value : undefined;
  return typeof value === 'object' && value?.kind === 'parameter' ? value : undefined;
}
