import { namesRefusal } from '../../frameworks/shared/guards/refusals';
import type { SymbolNode } from '../../model/graph';
import { keyOf, type NodeId } from '../../model/ids';
import type { Entry } from '../../model/surface';
import type { Change } from '../change';
import type { Inspector } from '../inspector';

/** A line by which code asks what its caller may do. */
export interface AccessTest {
  text: string;
  /** It answers with 401, 403 or the like, and so is read as a guard. */
  isRefusal: boolean;
}

const STANDING =
  /\b(is_?(admin|staff|superuser|owner|member)|has_?(perms?|permissions?|role|access)\w*)\b|\b(user(_?info)?|viewer|session|member\w*)\??\.(roles?|admin|permissions)\b/i;
const BELONGING =
  /(owner|author|creator|user|member|tenant|org|organization|team|workspace|account)_?ids?\b|\.(owner|author|user|members)\b/i;
const CALLER = /\b(\w*user|session|auth|ctx|actor|viewer|me)\b\??[.\s:)]/i;
const GIVES_CALLER =
  /([(,:]\s*|\w=)([\w.]+\.)?(\w*[uU]ser|session|viewer|actor)(_?[iI]d|\??\.id|\[[^\]]*\])?\s*([,)}]|$)|\buser\.\w+\.(all|filter|get)\(/;
const VERDICT = /err|denied|response|user|session|auth|^ok$/i;
const DIFFERS = /!=| not in | is not |!.*\.(includes|has|some)\(/;
const LEAVES = /\b(return|throw|raise|abort|redirect|notFound)\b/;
/** Such a call may refuse with any error, which reading its code does not tell from a failed validation. */
const CHECKING_CALL =
  /^(await )?[\w.]*\b_?((assert|check|verify|require|ensure)\w*(Permissions?|Access|Can[A-Z]\w+|Owner(ship)?|Member(ship)?|_permissions?|_access|_owner|_member)|can_\w+)\(|\.throwUnlessCan\(|^return \[.*\bIs[A-Z]\w+\(\)/;

const ASSERTION = /^(assert|invariant\w*)\b/;
/** A lookup whose result is not used is only there to fail. */
const DEMANDS_ROW = /^(await )?[\w.]*(Or(Throw|Fail)|_or_(404|raise|fail))\(/;

/** Whatever they answer with: a check of an owner often says that there is no such row. */
export async function accessTestsOf(state: Inspector, symbol: SymbolNode): Promise<AccessTest[]> {
  const lines = state.linesOf(symbol).map((line) => line.trim());
  const statements = lines.filter(
    (line) =>
      CHECKING_CALL.test(line) ||
      (ASSERTION.test(line) && asksForAccess(line)) ||
      (DEMANDS_ROW.test(line) && GIVES_CALLER.test(line)),
  );
  const verdicts = verdictsIn(state, symbol, lines);
  const asks = (text: string): boolean => asksForAccess(text) || verdicts.some((name) => testOf(name).test(text));
  const branches = lines.some(asks) ? (await state.detailsOf(keyOf(symbol))).branches : [];
  const own = branches.filter(({ line, endLine }) => line >= symbol.line && endLine <= symbol.endLine);
  const tests = own.flatMap(({ line, endLine }) => {
    const upToBody = lines.slice(0, line - symbol.line + 1);
    const head = upToBody.slice(upToBody.findLastIndex((it) => /\b(el)?if\b/.test(it))).join(' ');
    const body = lines.slice(line - symbol.line, endLine - symbol.line + 1);
    const isEarlyExit = body.length <= 6 && body.some((it) => LEAVES.test(it));
    const isRefusal = body.some(spellsRefusal);
    return isEarlyExit && asks(head) ? { text: head, isRefusal } : [];
  });
  return [...tests, ...statements.map((text) => ({ text, isRefusal: false }))];
}

/** The variables that hold what a guard gave, where that guard throws nothing, and so leaves it to its caller to stop. */
function verdictsIn(state: Inspector, symbol: SymbolNode, lines: readonly string[]): string[] {
  const onlyReports = (body: string[]): boolean => body.some(spellsRefusal) && !body.some((it) => /\bthrow\b/.test(it));
  return state.index.edgesFrom(symbol.id).flatMap(({ kind, to, line }) => {
    const declared =
      kind === 'calls' ? /^(?:const|let) ([^=]+) = /.exec(lines[line - symbol.line] ?? '')?.[1] : undefined;
    const callee = declared === undefined ? undefined : state.index.symbol(to);
    const names = callee && onlyReports(state.linesOf(callee)) ? (declared?.match(/\w+/g) ?? []) : [];
    return names.length > 1 ? names.filter((name) => VERDICT.test(name)) : names;
  });
}

/** `if (!user)` or `if (error)`, with nothing else asked. */
function testOf(variable: string): RegExp {
  return new RegExp(String.raw`\bif \((!?${variable}|${variable} ===? (null|false|undefined))\)`);
}

export function spellsRefusal(line: string): boolean {
  return namesRefusal(line) || /\b40[13]\b/.test(line);
}

/** Whether a handler gives the caller to a call or a query on more lines than it did. */
export function handsOnCaller(change: Change, entry: Entry): boolean {
  const was = change.keptEntries.find(([, it]) => it === entry)?.[0];
  const handovers = (state: Inspector, it: Entry | undefined): number =>
    (it ? state.handlerText(it) : '').split('\n').filter((line) => GIVES_CALLER.test(line) && !/\bif\b/.test(line))
      .length;
  return handovers(change.after, entry) > handovers(change.before, was);
}

function asksForAccess(text: string): boolean {
  return STANDING.test(text) || (BELONGING.test(text) && CALLER.test(text) && DIFFERS.test(text));
}

/** The project's code that ran before an entry's handler, asked for access there, and runs there no longer. */
export async function droppedAskers(change: Change, was: Entry, entry: Entry): Promise<SymbolNode[]> {
  const { before, after } = change;
  const [had, has] = [codeBefore(before, was), codeBefore(after, entry)];
  const [kept, earlier] = [new Set(has.map(({ id }) => id)), new Set(had.map(({ id }) => change.symbolNow(id)))];
  const dropped = await asking(
    before,
    had.filter(({ id }) => !kept.has(change.symbolNow(id))),
  );
  if (dropped.length === 0) return [];
  const handler = after.index.symbol(entry.handler ?? '');
  const written = handler && change.comparison.symbols.some((it) => it.after?.id === handler.id) ? [handler] : [];
  const gained = await asking(after, [...has.filter(({ id }) => !earlier.has(id)), ...written]);
  return gained.length > 0 ? [] : dropped;
}

/** Its middleware, and the dependencies that a handler's parameters name. */
function codeBefore({ graph, index }: Inspector, { id, handler = '', framework }: Entry): SymbolNode[] {
  const targets = (from: NodeId, kind: string): NodeId[] =>
    graph.outgoing(from).flatMap((edge) => (edge.kind === kind ? edge.to : []));
  const code = new Set([...targets(id, 'middleware'), ...(framework === 'fastapi' ? [handler] : [])]);
  for (const from of framework === 'fastapi' ? code : []) for (const to of targets(from, 'references')) code.add(to);
  return [...code].flatMap((it) => (it === handler ? [] : (index.symbol(it) ?? [])));
}

async function asking(state: Inspector, symbols: SymbolNode[]): Promise<SymbolNode[]> {
  const found: SymbolNode[] = [];
  for (const symbol of symbols) if ((await accessTestsOf(state, symbol)).length > 0) found.push(symbol);
  return found;
}
