import type { Expr, Property } from '../../../../model/code-facts';
import { type Call, is, type Value } from '../../../api';
import { writtenName } from '../../routing/handlers';
import { flattened } from '../../values';
import type { Ref, Use } from '../findings';
import { objectOf } from './chains';
import { tablesByQualifier } from './query-builders';
import {
  CLAUSE,
  COMPARES,
  GIVES_ALIASES,
  JOINS_CLAUSES,
  MAKES_FIELDS,
  NAMES_RESULTS,
  TAKES_NAMES,
  TAKES_RESULTS,
  TAKES_ROW_CALLBACK,
  TAKES_VALUE,
} from './query-words';

const MAX_NESTING = 8;

/** Collects the names that the calls of one query write, any of which may be a column's. */
export class QueryFields {
  /** With the table, where the name is written as its member. */
  private readonly names: [name: string, ref?: Ref][] = [];
  /** Part of the query is made elsewhere. */
  private isOpen = false;
  private readonly aliases = new Set<Expr>();
  /** What a builder of TypeORM's calls its own entity. */
  private readonly ownAlias: string | undefined;
  private readonly tables: Map<string, Ref>;
  private readonly callbacks = new Set<number>();

  constructor(
    chain: readonly Call[],
    private readonly refsOf: (value: Value) => Ref[],
  ) {
    this.ownAlias = chain
      .find(({ name }) => name === 'createQueryBuilder')
      ?.args.findLast((it) => typeof it === 'string');
    this.tables = tablesByQualifier(chain);
    for (const call of chain) {
      if (TAKES_RESULTS.test(call.name ?? '')) this.noteAliasesBetween(chain[0] ?? call, call);
      this.readArguments(call, call.count === 1 && TAKES_VALUE.test(call.name ?? ''), 0);
    }
  }

  /** The calls in the arguments of a chain are numbered between its links. */
  private noteAliasesBetween(first: Call, { file, index }: Call): void {
    for (const { callee, args } of first.file === file ? file.code.calls.slice(first.index, index) : [])
      if (file.lastNameOf(callee) === 'as') this.aliases.add(args[0] ?? null);
  }

  /** `picksColumns` says that the query does not take whole rows. */
  of(use: Use, picksColumns: boolean): Use {
    if (use.via?.length && !use.ownsQuery) return use;
    const namedWith = (...refs: (Ref | undefined)[]): string[] => [
      ...new Set(this.names.flatMap(([name, ref]) => (refs.includes(ref) ? name : []))),
    ];
    const placed = namedWith(use.ref);
    return {
      ...use,
      fields: namedWith(use.ref, undefined),
      placed: placed.length > 0 ? placed : undefined,
      isPartial: (picksColumns && !this.isOpen) || undefined,
    };
  }

  private readArguments(call: Call, isValue: boolean, depth: number): void {
    const {
      name = '',
      facts: { args, keywords = [] },
    } = call;
    const takesValues = typeof args[0] === 'string' && (COMPARES.test(name) || this.ownAlias !== undefined);
    args.forEach((argument, at) => {
      if (NAMES_RESULTS.test(name) && typeof argument === 'object' && argument?.kind === 'object')
        this.readResults(argument.properties, call, depth);
      else this.read(argument, call, isValue || (takesValues && at > 0), depth);
    });
    if (!GIVES_ALIASES.test(name)) return this.readProperties(keywords, call, false, depth);
    for (const [alias, expression] of keywords) this.readAliased(expression, alias, call, depth);
  }

  /** A key with a flag or more of the query is no result's name: `select({ area: 1 })`, `count({ where })`. */
  private readResults(properties: Property[], call: Call, depth: number): void {
    for (const [key, value] of properties) {
      const isComputed =
        typeof value === 'string' || (typeof value === 'object' && /^(member|call|typed)$/.test(value?.kind ?? ''));
      if (typeof key === 'string' && isComputed && !CLAUSE.test(key)) this.readAliased(value, key, call, depth);
      else this.readProperties([[key, value]], call, false, depth);
    }
  }

  private readAliased(source: Expr, alias: Expr, call: Call, depth: number): void {
    this.read(source, call, typeof source !== 'string', depth + 1);
    this.aliases.add(alias);
  }

  /** Sequelize's `attributes`, among which a pair gives its first part another name. */
  private readAttributes(items: Expr[], call: Call, depth: number): void {
    for (const item of items) {
      const [source = null, alias] = itemsWritten(item) ?? [];
      if (alias === undefined) this.read(item, call, false, depth + 1);
      else this.readAliased(source, alias, call, depth);
    }
  }

  private readProperties(properties: Property[], call: Call, isValue: boolean, depth: number): void {
    for (const [key, value] of properties) {
      if (!isValue && typeof key === 'string') this.note(key);
      const isClause =
        key === null || (typeof key === 'string' ? CLAUSE.test(key) : JOINS_CLAUSES.test(writtenName(call, key) ?? ''));
      this.isOpen ||= !isValue && key !== null && typeof key !== 'string';
      const items = isValue ? undefined : itemsWritten(value);
      if (key === 'attributes' && items) this.readAttributes(items, call, depth);
      else if (key === 'order' && items)
        for (const item of items) this.read(item, call, ordersByRelated(item), depth + 1);
      else this.read(value, call, isValue || !isClause, depth + 1);
      if (typeof key === 'string' && MAKES_FIELDS.test(key) && typeof value === 'object' && value?.kind === 'object')
        for (const [made] of value.properties) this.aliases.add(made);
    }
  }

  /** `-created`, `email__iexact`, `u.email as address`, `id, name`. */
  private note(written: string): void {
    this.isOpen ||= written.includes('*');
    // PostgREST lists a related table's columns in parentheses, and an alias before a colon.
    const own = written.replace(/\([^()]*\)/g, '()').replace(/\b\w+:(?=\w)/g, '');
    for (const part of own.split(',')) {
      const [, qualifier, name] = /^\s*-?(?:(\w+)\.)?([A-Za-z_]\w*?)(?:__\w+|\s.*)?$/.exec(part) ?? [];
      const isOfOther = qualifier ? (this.ownAlias ?? qualifier) !== qualifier : this.aliases.has(name ?? null);
      if (name !== undefined && !isOfOther) this.names.push([name, this.tables.get(qualifier ?? '')]);
      const [, alias] = /\sas\s+(\w+)\s*$/i.exec(part) ?? [];
      if (alias) this.aliases.add(alias);
    }
  }

  /** In the place of a value, only a table's member names a column. */
  private read(expr: Expr, call: Call, isValue: boolean, depth: number): void {
    const inner = (it: Expr, asValue = isValue): void => this.read(it, call, asValue, depth + 1);
    const refsOf = (it: Expr): Ref[] => this.refsOf(call.evaluator.evaluate(it, call.frame));
    if (expr === null || depth > MAX_NESTING) this.isOpen ||= !isValue;
    else if (typeof expr === 'string') {
      // MongoDB's pipelines write a field as `$name`, and Mongoose lists fields with spaces between them.
      if (/^\$[a-z]\w*$/i.test(expr)) this.note(expr.slice(1));
      else if (!isValue) this.note(listsWithSpaces(call, expr) ? expr.replaceAll(' ', ',') : expr);
    } else if (typeof expr === 'number') {
      const { value = null, members = [] } = call.file.code.bindings[expr] ?? {};
      if (refsOf(expr).length > 0) return;
      inner(value);
      if (typeof value === 'object' && value?.kind === 'object') this.readProperties(members, call, isValue, depth);
    } else if (expr.kind === 'object') this.readProperties(expr.properties, call, isValue, depth);
    else if (expr.kind === 'array') for (const item of expr.items) inner(item);
    else if (expr.kind === 'choice') for (const option of expr.options) inner(option);
    else if (expr.kind === 'conditional') for (const option of [expr.yes, expr.no]) inner(option);
    else if (expr.kind === 'spread' || expr.kind === 'typed' || expr.kind === 'not') inner(expr.value);
    else if (expr.kind === 'binary')
      for (const side of [expr.left, expr.right]) inner(side, isValue || expr.operator.endsWith('='));
    else if (expr.kind === 'template') for (const part of expr.parts) inner(part, isValue || typeof part === 'string');
    else if (expr.kind === 'member' && refsOf(expr.object).length > 0)
      for (const ref of refsOf(expr.object)) this.names.push([expr.name, ref]);
    else if (expr.kind === 'member' && this.isCallbackRow(expr.object, call)) this.names.push([expr.name]);
    else if (expr.kind === 'function' && !isValue && TAKES_ROW_CALLBACK.test(call.name ?? ''))
      this.readCallback(expr.scope, call, depth);
    else if (expr.kind === 'function' && !isValue && call.name === 'map')
      for (const { value } of call.file.scope(expr.scope).returns) inner(value);
    else if (expr.kind === 'parameter' && !isValue) this.readGiven(expr, call, depth + 1);
    else if (expr.kind === 'call') this.readCall(call.evaluator.callAt(call.frame, expr.index), isValue, depth + 1);
    else if (expr.kind !== 'constant' && !isValue)
      this.readMadeElsewhere(call.evaluator.evaluate(expr, call.frame), depth);
  }

  /** A selection that is imported, or a filter that a helper returns. It may have more parts than are seen. */
  private readMadeElsewhere(part: Value, depth: number): void {
    this.isOpen = true;
    const objects = depth > MAX_NESTING ? [] : flattened(part).filter((it) => is(it, 'object'));
    for (const object of objects) {
      for (const key of object.keys()) {
        this.note(key);
        if (CLAUSE.test(key)) this.readMadeElsewhere(object.get(key) ?? null, depth + 1);
      }
    }
  }

  /** In a generic wrapper that was followed, the object that its caller gives names the columns. */
  private readGiven({ scope, index }: { scope: number; index: number }, call: Call, depth: number): void {
    this.isOpen = true;
    const { caller, args } = call.frame.frameOf(scope);
    const { parameters } = call.file.scope(scope);
    if (!caller || args !== caller) return;
    const { keywords = [] } = caller.facts;
    const { name, rest } = parameters[index] ?? {};
    const isLeftOver = ([key]: Property): boolean => !parameters.some((it) => it.name === key);
    if (rest === 'keywords') return this.readProperties(keywords.filter(isLeftOver), caller, false, depth);
    const given = keywords.find(([key]) => key === name)?.[1] ?? caller.facts.args[index];
    if (given !== undefined && !rest && is(caller.evaluator.evaluate(given, caller.frame), 'object'))
      this.read(given, caller, false, depth);
  }

  /** `where: (user, { eq }) => eq(user.email, address)`. */
  private readCallback(scope: number, call: Call, depth: number): void {
    this.callbacks.add(scope);
    // A builder that such a function is handed may name more.
    this.isOpen ||= !call.name?.startsWith('find');
    for (const { value } of call.file.scope(scope).returns) this.read(value, call, false, depth + 1);
  }

  private isCallbackRow(expr: Expr, { file }: Call): boolean {
    const value = file.boundTo(expr);
    return (
      typeof value === 'object' && value?.kind === 'parameter' && value.index === 0 && this.callbacks.has(value.scope)
    );
  }

  /** `eq(users.email, address)`, `Q(email=address)`, `User.email.like(...)`. */
  private readCall(call: Call, isValue: boolean, depth: number): void {
    const before = this.names.length;
    const { callee } = call.facts;
    const isOfBuilder =
      this.isCallbackRow(callee, call) ||
      (/where/i.test(call.name ?? '') && this.isCallbackRow(objectOf(callee) ?? null, call));
    if (isOfBuilder) return this.read(call.facts.args[0] ?? null, call, false, depth);
    const takesNames = TAKES_NAMES.test(call.name ?? '') || (call.name === 'map' && !isValue);
    if (typeof callee === 'object' && callee?.kind === 'member') this.read(callee.object, call, true, depth);
    for (const argument of call.facts.args) this.read(argument, call, !takesNames, depth);
    const conditions = call.name === 'When' ? call.facts.keywords?.filter(([key]) => key !== 'then') : undefined;
    this.readProperties(conditions ?? call.facts.keywords ?? [], call, isValue && !conditions, depth);
    if (isValue) return;
    if (is(call.result, 'object') || is(call.callee, 'function')) this.readMadeElsewhere(call.result, depth);
    this.isOpen ||= this.names.length === before;
  }
}

function itemsWritten(expr: Expr): Expr[] | undefined {
  return typeof expr === 'object' && expr?.kind === 'array' ? expr.items : undefined;
}

/** Sequelize's `[Model, 'name', 'ASC']`. */
function ordersByRelated(order: Expr): boolean {
  const second = itemsWritten(order)?.[1];
  return typeof second === 'string' && !/^(asc|desc|nulls)\b/i.test(second);
}

function listsWithSpaces({ name }: Call, text: string): boolean {
  return (name === 'select' || name === 'sort') && /^-?\w+( -?\w+)+$/.test(text) && !/ as /i.test(text);
}
