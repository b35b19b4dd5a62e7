import type { Expr } from '../../model/code-facts';
import { type Call, type CodeFile, type ExternalValue, is, known, optionsOf, type Tracer, type Value } from '../api';
import type { Framework } from '../framework';
import { rowRef, type UseFinding } from '../shared/tables/findings';
import { isMigrationScript } from '../shared/tables/migrations/paths';
import { objectOf } from '../shared/tables/reading/chains';

interface Orm {
  name: string;
  language: Framework['language'];
  packages: RegExp;
  /** The methods by which a row writes itself. */
  onRow?: RegExp;
  /** The calls, with their holder, that are handed a row to write. */
  withRow?: RegExp;
}

const ORMS: Orm[] = [
  { name: 'mongoose', language: 'javascript', packages: /mongoose/, onRow: /^(save|remove|deleteOne|updateOne)$/ },
  {
    name: 'sequelize',
    language: 'javascript',
    packages: /sequelize/,
    onRow: /^(save|update|destroy|restore|(in|de)crement)$/,
  },
  {
    name: 'typeorm',
    language: 'javascript',
    packages: /typeorm/,
    onRow: /^(save|remove|softRemove)$/,
    withRow: /(^em|manager)\.(save|remove|softRemove)$/i,
  },
  { name: 'django', language: 'python', packages: /^django/i, onRow: /^a?(save|delete)$/ },
  {
    name: 'sqlalchemy',
    language: 'python',
    packages: /alchemy|sqlmodel/i,
    withRow: /(^db|session)\.(add|merge|delete)$/i,
  },
];

/** Other things that are saved, and that a model is often named for too. */
const NO_ROW = /(session|form|serializer|file|image|cache|storage|config|state|store|element|node|transaction)$/i;
/** A front end has objects of the same names, with the same methods. */
const FRONT_END = /\.(jsx|tsx|vue|svelte|html?)$|(^|\/)(client|frontend|public|static|components|stores|hooks)\//;
const DELETES = /delete|remove|destroy/i;

/**
 * `request.order.save()`, where nothing tells what `order` is. A variable that is named for a model, and is written as
 * that ORM's rows are, is taken for one. The assembly drops a name that no model has.
 */
export const namedRows: Framework[] = ORMS.map((orm) => ({
  name: `named rows of ${orm.name}`,
  language: orm.language,
  packages: [orm.packages],
  onCall(call, tracer) {
    const row = call.depth === 0 ? writtenRow(orm, call) : undefined;
    if (row === undefined || !isUnknown(orm, call.evaluator.evaluate(row, call.frame))) return;
    addGuess(orm, tracer, call, row);
  },
}));

function writtenRow({ onRow, withRow }: Orm, call: Call): Expr | undefined {
  const { name, facts } = call;
  const holder = objectOf(facts.callee);
  if (name === undefined || holder === undefined) return undefined;
  if (facts.args.length === 1 && withRow?.test(`${call.file.lastNameOf(holder)}.${name}`)) return facts.args[0];
  return onRow?.test(name) ? holder : undefined;
}

/** Nothing is known of it, or only that it came through a library: a request, or a helper for lists. */
function isUnknown({ packages }: Orm, row: Value): boolean {
  // Django is also where the request comes from.
  const isOrmsOwn = ({ package: name, module }: ExternalValue): boolean =>
    name === 'django' ? module.startsWith('django.db') : packages.test(name);
  const isPassedOn = (it: Value): boolean => is(it, 'external') && /[(<[=]/.test(it.path) && !isOrmsOwn(it);
  return optionsOf(known(row)).every((it) => is(it, 'unknown') || isPassedOn(it));
}

function addGuess(orm: Orm, tracer: Tracer, call: Call, row: Expr): void {
  const name = call.file.lastNameOf(row);
  if (!name || NO_ROW.test(name) || !isOfServer(call.file)) return;
  const deletes = DELETES.test(call.name ?? '') || undefined;
  const use = {
    ref: rowRef(orm.name, name),
    access: 'writes',
    certainty: 'inferred',
    deletes,
    method: call.name,
  } as const;
  tracer.emit<UseFinding>({ kind: 'table-use', ...tracer.siteOf(call), ...use });
}

function isOfServer(file: CodeFile): boolean {
  return !FRONT_END.test(file.path) && !isMigrationScript(file);
}
