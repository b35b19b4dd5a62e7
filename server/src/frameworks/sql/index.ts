import { columnUses } from '../../languages/sql/column-uses';
import { schemaSteps } from '../../languages/sql/schema-steps';
import { tableUses } from '../../languages/sql/table-uses';
import { type Call, fillHoles, is, optionsOf, plainText } from '../api';
import type { Framework } from '../framework';
import { addGap } from '../shared/gaps';
import { bareName, tableRef, type Use } from '../shared/tables/findings';
import { isMigrationScript } from '../shared/tables/migrations/paths';
import { emitSteps } from '../shared/tables/migrations/steps';
import { handedNames, type TakesName } from '../shared/tables/reading/handed';
import { queryObserver } from '../shared/tables/reading/uses';
import { externalsOf, option } from '../shared/tables/reading/values';

const RUNS_SQL =
  /query|sql|raw|exec|prepare|^(text|literal|run|all|get|one|many|any|none|unsafe|command|copy(_expert)?|fetch(row|val|_one|_all)?)$/i;
/** asyncpg's bulk loads take a table's name. */
const LOADS_TABLE = /^copy_(records_)?to_table$/;
const RUNS_STATEMENT = /^(run|get|all|iterate|execute)$/;
const ONLY_SHOWS = /log|debug|trace|info|warn|error|exception|print|^(t|describe|it|test|push|append|join|replace)$/i;
/** In one letter case, as no sentence is. */
const BEGINS_STATEMENT = /^[\s(]*(select|insert|update|delete|with|SELECT|INSERT|UPDATE|DELETE|WITH)\s/;
const BEFORE_TABLE = /\b(from|into|update|join)\s+["`]?$/i;
const CHANGES_SCHEMA = /\b(create|alter|drop|rename)\s+(\w+\s+){0,2}(table|index)\b/i;
/** Stands for an unknown part; a name that holds it is no table's. */
const UNKNOWN_NAME = '_unknown_';

/** Arguments are evaluated only where the call's name or a literal suggests SQL, which keeps all other calls cheap. */
function sqlOf(call: Call): string[] {
  const name = call.name ?? '';
  if (!RUNS_SQL.test(name)) {
    const literals = call.facts.args.map((arg) =>
      typeof arg === 'object' && arg?.kind === 'template' ? arg.parts[0] : arg,
    );
    if (ONLY_SHOWS.test(name) || !literals.some((it) => typeof it === 'string' && BEGINS_STATEMENT.test(it))) return [];
  }
  if (
    /^(get|all|one|any|run|fetch)$/.test(name) &&
    typeof call.facts.args[0] === 'object' &&
    call.facts.args[0]?.kind !== 'template'
  )
    return [];
  return [call.at(0), call.at(1)]
    .flatMap((arg) => optionsOf(option(arg, 'query') ?? option(arg, 'text') ?? option(arg, 'sql') ?? arg ?? null))
    .filter((text) => typeof text === 'string')
    .map((text) => fillHoles(text, () => UNKNOWN_NAME));
}

/** The call that prepared the statement which `call` runs, if that was made elsewhere, such as at the top of the file. */
function preparationOf(call: Call): Call | undefined {
  if (!RUNS_STATEMENT.test(call.name ?? '')) return undefined;
  const made = externalsOf(call.receiver)[0]?.call;
  const isElsewhere = made?.file !== call.file || made.facts.scope !== call.facts.scope;
  return isElsewhere && /^(prepare|query)$/.test(made?.name ?? '') ? made : undefined;
}

function usesOf(runner: Call): Use[] {
  const loaded = LOADS_TABLE.test(runner.name ?? '') ? plainText(runner.at(0)) : undefined;
  if (loaded !== undefined) return [{ ref: tableRef(loaded), access: 'writes' }];
  const call = preparationOf(runner) ?? runner;
  const certainty = RUNS_SQL.test(call.name ?? '') ? undefined : 'inferred';
  const statements = sqlOf(call).filter((text) => !CHANGES_SCHEMA.test(text) || /\b(update|delete)\b/i.test(text));
  return statements.flatMap((text) =>
    tableUses(text).map(({ table, access }) => {
      const { names, qualified, takesRows } = columnUses(text, table);
      const isPartial = (!takesRows && !text.includes(UNKNOWN_NAME)) || undefined;
      const deletes = (access === 'writes' && /^\s*delete\b/i.test(text)) || undefined;
      return { ref: tableRef(table), access, certainty, fields: names, qualified, isPartial, deletes };
    }),
  );
}

function hasUnknownTable(text: string): boolean {
  return BEGINS_STATEMENT.test(text) && tableUses(text).some(({ table }) => bareName(table).includes(UNKNOWN_NAME));
}

/** Its tables are values, which Drizzle's own reader settles. */
function isDrizzleTag({ callee, facts }: Call): boolean {
  return facts.form === 'tag' && is(callee, 'external') && callee.package === 'drizzle-orm';
}

/** A template, written in place or kept in a variable, that has a hole where a table stands. */
const takesName: TakesName = ({ args: [first] }, file) => {
  const text = typeof first === 'number' ? file.code.bindings[first]?.value : first;
  const parts = typeof text === 'object' && text?.kind === 'template' ? text.parts.slice(0, -1) : [];
  return parts.some((part) => typeof part === 'string' && BEFORE_TABLE.test(part));
};

const queries = queryObserver({ usesOf, handed: (call) => handedNames(call, takesName).map(tableRef) });

/** SQL text that is handed to a driver or to a project's own wrapper of one. */
export const sql: Framework = {
  name: 'sql',
  language: 'any',
  follows: queries.follows,
  onCall(call, tracer) {
    if (call.facts.args.length === 0 && !preparationOf(call)) return;
    queries.onCall(call, tracer);
    if (call.depth > 0) return;
    const statements = sqlOf(call);
    const isUnsettled = statements.some(hasUnknownTable) && !isDrizzleTag(call);
    if (isUnsettled && !isMigrationScript(call.file)) addGap(tracer, call, { kind: 'query' });
    const steps = statements.flatMap((text) => (CHANGES_SCHEMA.test(text) ? schemaSteps(text) : []));
    const certain = steps.filter(
      (step) => !JSON.stringify(step.op === 'add-column' ? [step.table, step.column] : step).includes(UNKNOWN_NAME),
    );
    emitSteps(
      tracer,
      call,
      'sql',
      certain.map((step) => ({ ...step, line: call.facts.line })),
    );
  },
};
