import { columnUses } from '../../languages/sql/column-uses';
import { routinesCalled, routinesOfTokens } from '../../languages/sql/routines';
import { schemaSteps } from '../../languages/sql/schema-steps';
import { tableUses } from '../../languages/sql/table-uses';
import { tokenize } from '../../languages/sql/tokens';
import { type Call, is, stepsOf, type Value } from '../api';
import type { Framework } from '../framework';
import { addGap } from '../shared/gaps';
import { bareName, routineRef, tableRef, type Use } from '../shared/tables/findings';
import { isMigrationScript } from '../shared/tables/migrations/paths';
import { emitRoutines, emitSteps } from '../shared/tables/migrations/steps';
import { handedNames, type TakesName } from '../shared/tables/reading/handed';
import { queryObserver } from '../shared/tables/reading/uses';
import { externalsOf } from '../shared/tables/reading/values';
import { usesByName } from './named-tables';
import { parameterIn, positionOfSql } from './runners';
import { beginsStatement, RUNS_SQL, sqlOf, UNKNOWN_NAME } from './texts';

const RUNS_STATEMENT = /^(run|get|all|iterate|execute)$/;
const BEFORE_TABLE = /\b(from|into|update|join)\s+["`]?$/i;
const CHANGES_SCHEMA = /\b(create|alter|drop|rename)\s+(\w+\s+){0,2}(table|index)\b/i;
const DEFINES_ROUTINE = /\b(create|drop)\s+(\w+\s+){0,3}(view|function|procedure|trigger)\b/i;

/** The call that prepared the statement which `call` runs, if that was made elsewhere, such as at the top of the file. */
function preparationOf(call: Call): Call | undefined {
  if (!RUNS_STATEMENT.test(call.name ?? '')) return undefined;
  const made = externalsOf(call.receiver)[0]?.call;
  const isElsewhere = made?.file !== call.file || made.facts.scope !== call.facts.scope;
  return isElsewhere && /^(prepare|query)$/.test(made?.name ?? '') ? made : undefined;
}

function usesOf(runner: Call): Use[] {
  const named = usesByName(runner);
  if (named.length > 0) return named;
  const call = preparationOf(runner) ?? runner;
  const statements = sqlOf(call).filter((text) => !CHANGES_SCHEMA.test(text) || /\b(update|delete)\b/i.test(text));
  if (statements.length === 0) return [];
  const isRunner = RUNS_SQL.test(call.name ?? '') || positionOfSql(call) !== undefined;
  return statements
    .filter((text) => !DEFINES_ROUTINE.test(text))
    .flatMap(usesOfText)
    .map((use) => (isRunner ? use : { ...use, certainty: 'inferred' }));
}

function usesOfText(text: string): Use[] {
  const isStatement = beginsStatement(text);
  const tables = tableUses(text).map(({ table, access }): Use => {
    const { names, qualified, takesRows } = columnUses(text, table);
    const isPartial = (!takesRows && !text.includes(UNKNOWN_NAME)) || undefined;
    const deletes = (access === 'writes' && /^\s*delete\b/i.test(text)) || undefined;
    // A statement with a hole may name what is declared there.
    const isOptional = !isStatement || text.includes(UNKNOWN_NAME) || undefined;
    return { ref: tableRef(table), access, fields: names, qualified, isPartial, deletes, isOptional };
  });
  const isCall = /^\s*call\b/i.test(text);
  const routines = isStatement ? routinesCalled(tokenize(text)) : [];
  const called = (name: string): Use => ({
    ref: routineRef(name),
    access: 'reads',
    fields: [],
    isOptional: !isCall || undefined,
  });
  return [...tables, ...routines.map(called)];
}

function hasUnknownTable(text: string): boolean {
  return beginsStatement(text) && tableUses(text).some(({ table }) => bareName(table).includes(UNKNOWN_NAME));
}

/** A driver is given text of which not even the beginning is known. A wrapper's parameter is judged at its callers. */
function runsUnknownText(call: Call, statements: string[]): boolean {
  const clause = /^(exec(ute)?|scalars?)$/.test(call.name ?? '') ? textClauseIn(call.at(0)) : undefined;
  return clause ? isUnknownAt(clause, 0, sqlOf(clause)) : isUnknownAt(call, positionOfSql(call), statements);
}

/** SQLAlchemy's `text()`, which may also hold a mere part of a statement. */
function textClauseIn(statement: Value | undefined): Call | undefined {
  const steps = externalsOf(statement).flatMap(stepsOf);
  return steps.find((it) => /^sql(alchemy|model)$/.test(it.package) && it.call?.name === 'text')?.call;
}

function isUnknownAt(call: Call, position: number | undefined, statements: string[]): boolean {
  if (position === undefined || position >= call.count || parameterIn(call.file, call.facts.args[position]))
    return false;
  const makers = externalsOf(call.at(position))
    .flatMap(stepsOf)
    .flatMap((step) => step.call ?? []);
  return [...statements, ...makers.flatMap(sqlOf)].every(
    (text) => text.trimStart().startsWith(UNKNOWN_NAME) || text.endsWith('.sql'),
  );
}

/** Its tables are values, which Drizzle's own reader settles. */
function isDrizzleTag({ callee, facts }: Call): boolean {
  return facts.form === 'tag' && is(callee, 'external') && callee.package === 'drizzle-orm';
}

/** A template, written in place or kept in a variable, that has a hole where a table stands. */
const takesName: TakesName = ({ args: [first] }, file) => {
  const text = file.boundTo(first);
  const parts = typeof text === 'object' && text?.kind === 'template' ? text.parts.slice(0, -1) : [];
  return parts.some((part) => typeof part === 'string' && BEFORE_TABLE.test(part));
};

const queries = queryObserver({ usesOf, handed: (call) => handedNames(call, takesName).map(tableRef) });

/** SQL text that is handed to a driver or to a project's own wrapper of one. */
export const sql: Framework = {
  name: 'sql',
  language: 'any',
  ...queries,
  onCall(call, tracer) {
    if (call.facts.args.length === 0 && !call.facts.keywords && !preparationOf(call) && usesByName(call).length === 0)
      return;
    queries.onCall(call, tracer);
    if (call.depth > 0) return;
    const statements = sqlOf(call);
    const isUnsettled = (statements.some(hasUnknownTable) && !isDrizzleTag(call)) || runsUnknownText(call, statements);
    if (isUnsettled && !isMigrationScript(call.file)) addGap(tracer, call, { kind: 'query' });
    const defining = statements.filter((text) => DEFINES_ROUTINE.test(text));
    emitRoutines(tracer, call, defining.map((text) => tokenize(text)).flatMap(routinesOfTokens));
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
