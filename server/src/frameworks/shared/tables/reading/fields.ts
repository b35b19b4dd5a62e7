import type { Expr, Property } from '../../../../model/code-facts';
import type { Call, Value } from '../../../api';
import type { Ref, Use } from '../findings';

/** Keys whose value is more of the query, and no value of a column. */
const CLAUSE =
  /^(where|data|select|orderBy|order|attributes|columns|create|update|set|values|defaults|fields|update_fields|by|distinct|AND|OR|NOT|\$(set|and|or|inc))$/;
/** Functions whose arguments are more of the query, or name a column in text. */
const TAKES_NAMES = /^((and|or)_?|F|Sum|Avg|Min|Max|Count|col)$/;
const TAKES_ROW_CALLBACK = /^(find|where$|orderBy$)/;
const MAX_NESTING = 8;

/** Collects the names that the calls of one query write, any of which may be a column's. */
export class QueryFields {
  /** With the table, where the name is written as its member. */
  private readonly names: [name: string, ref?: Ref][] = [];
  /** Part of the query is made elsewhere. */
  private isOpen = false;
  private readonly callbacks = new Set<number>();

  constructor(
    chain: readonly Call[],
    private readonly refsOf: (value: Value) => Ref[],
  ) {
    for (const call of chain) this.readArguments(call, false, 0);
  }

  /** `picksColumns` says that the query does not take whole rows. */
  of(use: Use, picksColumns: boolean): Use {
    const fields = this.names.flatMap(([name, ref]) => ((ref ?? use.ref) === use.ref ? name : []));
    return use.via?.length
      ? use
      : { ...use, fields: [...new Set(fields)], isPartial: (picksColumns && !this.isOpen) || undefined };
  }

  private readArguments(call: Call, isValue: boolean, depth: number): void {
    for (const argument of call.facts.args) this.read(argument, call, isValue, depth);
    this.readProperties(call.facts.keywords ?? [], call, false, depth);
  }

  private readProperties(properties: Property[], call: Call, isValue: boolean, depth: number): void {
    for (const [key, value] of properties) {
      if (!isValue && typeof key === 'string') this.note(key);
      const isClause = key === null || (typeof key === 'string' && CLAUSE.test(key));
      this.isOpen ||= !isValue && key !== null && typeof key !== 'string';
      this.read(value, call, isValue || !isClause, depth + 1);
    }
  }

  /** `-created`, `email__iexact`, `u.email as address`, `id, name`. */
  private note(written: string): void {
    this.isOpen ||= written.includes('*');
    for (const part of written.split(',')) {
      const name = /^\s*-?(?:\w+\.)?([A-Za-z_]\w*?)(?:__\w+|\s.*)?$/.exec(part)?.[1];
      if (name !== undefined) this.names.push([name]);
    }
  }

  /** In the place of a value, only a table's member names a column. */
  private read(expr: Expr, call: Call, isValue: boolean, depth: number): void {
    const inner = (it: Expr, asValue = isValue): void => this.read(it, call, asValue, depth + 1);
    const refsOf = (it: Expr): Ref[] => this.refsOf(call.evaluator.evaluate(it, call.frame));
    if (expr === null || depth > MAX_NESTING) this.isOpen ||= !isValue;
    else if (typeof expr === 'string') {
      if (!isValue) this.note(expr);
    } else if (typeof expr === 'number') {
      if (refsOf(expr).length === 0) inner(call.file.code.bindings[expr]?.value ?? null);
    } else if (expr.kind === 'object') this.readProperties(expr.properties, call, isValue, depth);
    else if (expr.kind === 'array') for (const item of expr.items) inner(item);
    else if (expr.kind === 'spread' || expr.kind === 'typed' || expr.kind === 'not') inner(expr.value);
    else if (expr.kind === 'binary')
      for (const side of [expr.left, expr.right]) inner(side, isValue || expr.operator.endsWith('='));
    else if (expr.kind === 'template') for (const part of expr.parts) inner(part, isValue || typeof part === 'string');
    else if (expr.kind === 'member' && refsOf(expr.object).length > 0)
      for (const ref of refsOf(expr.object)) this.names.push([expr.name, ref]);
    else if (expr.kind === 'member' && this.isCallbackRow(expr.object, call)) this.names.push([expr.name]);
    else if (expr.kind === 'function' && !isValue && TAKES_ROW_CALLBACK.test(call.name ?? ''))
      this.readCallback(expr.scope, call, depth);
    else if (expr.kind === 'call') this.readCall(call.evaluator.callAt(call.frame, expr.index), isValue, depth + 1);
    else if (expr.kind !== 'constant') this.isOpen ||= !isValue;
  }

  /** `where: (user, { eq }) => eq(user.email, address)`. */
  private readCallback(scope: number, call: Call, depth: number): void {
    this.callbacks.add(scope);
    // A builder that such a function is handed may name more.
    this.isOpen ||= !call.name?.startsWith('find');
    for (const { value } of call.file.scope(scope).returns) this.read(value, call, false, depth + 1);
  }

  private isCallbackRow(expr: Expr, { file }: Call): boolean {
    const value = typeof expr === 'number' ? file.code.bindings[expr]?.value : expr;
    return (
      typeof value === 'object' && value?.kind === 'parameter' && value.index === 0 && this.callbacks.has(value.scope)
    );
  }

  /** `eq(users.email, address)`, `Q(email=address)`, `User.email.like(...)`. */
  private readCall(call: Call, isValue: boolean, depth: number): void {
    const before = this.names.length;
    const { callee } = call.facts;
    if (typeof callee === 'object' && callee?.kind === 'member') this.read(callee.object, call, true, depth);
    for (const argument of call.facts.args) this.read(argument, call, !TAKES_NAMES.test(call.name ?? ''), depth);
    this.readProperties(call.facts.keywords ?? [], call, isValue, depth);
    this.isOpen ||= !isValue && this.names.length === before;
  }
}
