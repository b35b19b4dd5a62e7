import { writtenName } from '../../frameworks/shared/routing/handlers';
import type { CodeFile } from '../../graph/code-file';
import { declaredMember, instanceOf, layersOf } from '../../graph/evaluator/classes';
import type { Evaluator } from '../../graph/evaluator/evaluator';
import type { Frame } from '../../graph/evaluator/frame';
import { type ClassValue, is, known, UNKNOWN, type Value } from '../../graph/evaluator/values';
import { declarationOf, symbolOf } from '../../graph/linker/declarations';
import type { Tracer } from '../../graph/linker/tracer';
import { isScript, semanticsOf } from '../../languages/file-kinds';
import type { Expr } from '../../model/code-facts';
import type { SymbolNode } from '../../model/graph';
import { type FileKey, keyOf, type Location, locationOf, type NodeId } from '../../model/ids';
import { escapePattern } from '../../text/patterns';
import { searchNameOf } from '../../text/search-fields';
import { wordsOf } from '../../text/words';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import { exportStatus, type LostUse, type Presence, whatBecameOf } from './lost-imports';

export interface LostMember extends LostUse {
  name: string;
  /** Set where it was a field of this class, and a library's base class might have one like it. */
  ofModel?: NodeId;
}

interface Mention {
  /** As it is written: `limits.MAX_ITEMS`. */
  written: string;
  name: string;
  line: number;
  presence: Presence;
  holder: Value;
  isCalled: boolean;
  isFunction?: boolean;
  /** The class that declares it, which may be a base of the holder's. */
  declaredIn?: string;
}

/** Base classes that give an object no members of a project's choosing. */
const PLAIN_BASE =
  /^(object|Generic|ABC|Protocol|BaseModel|BaseSettings|(Str|Int)?Enum|NamedTuple|(Text|Integer)Choices)$/;

/** The names that some changed file declared, and no longer does. */
export function vanishedNames(change: Change): Set<string> {
  const { before, after, comparison } = change;
  const declared = (state: Inspector, key: FileKey): string[] => {
    const code = state.codebase.file(key)?.code;
    const keysOf = (holder: string, value: Expr | undefined): string[] => {
      if (typeof value !== 'object' || value === null) return [];
      if (value.kind === 'call') {
        const { callee, args = [] } = code?.calls[value.index] ?? {};
        return typeof callee === 'object' && callee?.kind === 'member' && callee.name === 'freeze'
          ? keysOf(holder, args[0])
          : [];
      }
      return (value.kind === 'object' ? value.properties : []).flatMap(([name, inner]) =>
        typeof name === 'string' ? [`${holder}.${name}`, ...keysOf(`${holder}.${name}`, inner)] : [],
      );
    };
    const functions = code?.scopes.filter(({ named }) => named) ?? [];
    return [
      ...(code?.exports ?? []).flatMap(([name, value]) => [`=.${name}`, ...keysOf(name, value)]),
      ...(code?.bindings ?? []).flatMap(({ scope, name, value }) =>
        scope === 0 ? [name, ...keysOf(name, value)] : [],
      ),
      ...functions.flatMap(({ owner, returns }) => returns.flatMap(({ value }) => keysOf(owner, value))),
      ...(code?.classes ?? []).flatMap(({ symbol, members }) => members.map(({ name }) => `${symbol}.${name}`)),
    ];
  };
  const ofFiles = comparison.files.map(keyOf).flatMap((key) => {
    const kept = new Set(declared(after, change.fileNow(key)));
    return declared(before, key).filter((name) => !kept.has(name));
  });
  // A barrel or a base class that is dropped takes names along that no changed file declares.
  const unlinked = comparison.edges.removed.flatMap(({ from, to }) =>
    after.index.symbol(from) ? (before.index.symbol(to)?.name ?? []) : [],
  );
  const submodules = comparison.files.flatMap(({ change: what, path }) =>
    what === 'removed' ? searchNameOf(path) : [],
  );
  return new Set(
    [...ofFiles, ...unlinked, ...submodules]
      .map((name) => name.slice(name.lastIndexOf('.') + 1))
      .filter((name) => /^[\w$#]+$/.test(name)),
  );
}

/** Where a file names one of `names` just as it did, and that no longer leads anywhere. */
export async function lostMembers(change: Change, key: FileKey, names: ReadonlySet<string>): Promise<LostMember[]> {
  const { before, after } = change;
  const doubtful = (await mentionsIn(after, key, names)).filter(({ presence }) => presence !== 'present');
  const earlier =
    doubtful.length > 0
      ? await mentionsIn(before, change.fileBefore(key), new Set(doubtful.map(({ name }) => name)))
      : [];
  return doubtful.flatMap((mention): LostMember[] => {
    const { written, name, holder, presence, line } = mention;
    const at = locationOf(key, line);
    if (holder === null) return presence === 'absent' ? lostName(change, at, name, earlier) : [];
    const same = earlier.filter((it) => it.written === written);
    const wasThere = same.some((it) => it.presence === 'present') && !same.some((it) => it.presence === 'absent');
    const owner = classOf(holder);
    const isUnresolved = (): boolean =>
      after.index.unresolvedIn(key).some((it) => it.line === line && it.name === name);
    if (is(holder, 'unknown') || (is(holder, 'external') && isUnresolved()))
      return same.length > 0 ? onUntyped(change, at, name) : [];
    if (!wasThere || isReadLoosely(after, key, mention) || (presence === 'unknown' && !owner)) return [];
    const title = is(holder, 'module')
      ? (holder.file?.path ?? 'The package')
      : (same.find((it) => it.declaredIn)?.declaredIn ??
        owner?.facts.name ??
        (written.slice(0, -name.length - 1) || 'The module'));
    const wasFunction = same.some((it) => it.isFunction);
    const mayBeOptional = is(holder, 'object') && !mention.isCalled && !wasFunction && !/^[A-Z]/.test(name);
    const doubt = mayBeOptional ? 'the key may be meant to be optional' : undefined;
    return [
      {
        ...whatBecameOf(change, name, title),
        name,
        at,
        doubt,
        ofModel: presence === 'unknown' ? symbolOf(owner) : undefined,
      },
    ];
  });
}

/** Past a cast to `any`, or where the code asks first, an object may well differ from its declared type. */
function isReadLoosely(state: Inspector, key: FileKey, { written, name }: Mention): boolean {
  const variable = escapePattern(written.split('.')[0] ?? '');
  const isCast = String.raw`\b${variable}( = [\w.]+)? as any\b|\b${variable}: any\b`;
  const isAskedFor = String.raw`\bhasattr\(.*['"]${escapePattern(name)}['"]`;
  return state.linesMatching(key, new RegExp(`${isCast}|${isAskedFor}`)).length > 0;
}

/** A telling name on an object of no known type, where the only member of that name is gone. */
function onUntyped(change: Change, at: Location, name: string): LostMember[] {
  const namesakes = ({ index }: Inspector): SymbolNode[] => index.symbolsNamed(name).filter((it) => it.name === name);
  const old = namesakes(change.before).find(
    (it) => it.repo === at.repo && semanticsOf(it.path) === semanticsOf(at.path),
  );
  if (!old || wordsOf(name).length < 2 || namesakes(change.after).length > 0) return [];
  // A field's name may live on in data, such as a reply's, while a method's cannot.
  const isTelling = old.kind === 'method' || (old.kind === 'function' && old.exported) || change.wasRenamed(old);
  if (!isTelling || change.before.isTest(old)) return [];
  return [{ ...whatBecameOf(change, name, old.parent ?? old.path), name, at, doubt: 'the object has no known type' }];
}

/** A name that the file declared or imported, and now leaves to the runtime. */
function lostName(change: Change, at: Location, name: string, earlier: Mention[]): LostMember[] {
  const old = change.before.tracer(change.fileBefore(keyOf(at)));
  const binding = old?.file.code.bindings.findIndex((it) => it.scope === 0 && it.name === name) ?? -1;
  const wasStarred = earlier.some((it) => it.written === name && it.presence === 'present');
  if (!old || (binding < 0 && !wasStarred) || isBuiltIn(old.file, name)) return [];
  const isScriptFile = isScript(at.path);
  const isOurs = wasStarred || declarationOf(old.evaluator, binding, old.evaluator.moduleFrame(old.file)) !== undefined;
  // Test runners and bundlers provide many of a package's names without an import.
  if (isScriptFile && !isOurs) return [];
  const declarations = isScriptFile
    ? change.after.index.symbolsNamed(name).filter((it) => it.name === name && it.parent === undefined)
    : [];
  const hasAutoImports = change.after.index
    .packages()
    .some((it) => it.dependencies.some((dependency) => /nuxt|auto-?import|unplugin/.test(dependency.name)));
  const mayBeGlobal = declarations.some(({ exported }) => !exported || hasAutoImports);
  return [
    {
      ...whatBecameOf(change, name, at.path),
      name,
      at,
      doubt: mayBeGlobal ? 'it may be global, or imported automatically' : undefined,
    },
  ];
}

function isBuiltIn({ semantics }: CodeFile, name: string): boolean {
  return semantics.builtInNames.test(name) || (semantics.name === 'javascript' && name in globalThis);
}

async function mentionsIn(state: Inspector, key: FileKey, names: ReadonlySet<string>): Promise<Mention[]> {
  const tracer = state.tracer(key);
  if (!tracer || state.index.outline(key)?.errorLine !== undefined) return [];
  const { file, evaluator } = tracer;
  const callees = new Set(file.code.calls.map(({ callee, line }) => `${line} ${writtenName(tracer, callee)}`));
  return (await state.detailsOf(key)).mentions.flatMap(({ value, scope, line }): Mention[] => {
    if (typeof value !== 'object' || (value?.kind !== 'member' && value?.kind !== 'global') || !names.has(value.name))
      return [];
    const frame = evaluator.moduleFrame(file).frameOf(scope);
    const [written = '', { name }] = [writtenName(tracer, value), value];
    const mention = { written, name, line, isCalled: callees.has(`${line} ${written}`) };
    if (value.kind === 'global') return [{ ...mention, holder: null, presence: globalStatus(state, tracer, name) }];
    const holder = holderOf(evaluator, value.object, frame);
    const isDeclared = !is(holder, 'object') || isTopLevel(file, value.object) || isResult(file, value.object);
    const presence = isDeclared ? memberStatus(state, evaluator, holder, name) : 'unknown';
    const member = is(holder, 'instance') || is(holder, 'class') ? declaredMember(evaluator, holder, name) : undefined;
    const isFunction = is(holder, 'object') && isCallable(known(holder.get(name) ?? null));
    return [{ ...mention, holder, presence, isFunction, declaredIn: member?.layer.class.facts.name }];
  });
}

/** A function, or a library's wrapper around one. */
function isCallable(value: Value): boolean {
  return is(value, 'function') || (is(value, 'external') && is(value.call?.at(0), 'function'));
}

/** `super` is the base class, but in a method its members are those of an instance. */
function holderOf(evaluator: Evaluator, object: Expr, frame: Frame): Value {
  const holder = known(evaluator.evaluate(object, frame)) ?? UNKNOWN;
  if (typeof object !== 'object' || object?.kind !== 'super' || !is(holder, 'class')) return holder;
  return is(evaluator.evaluate({ ...object, kind: 'this' }, frame), 'instance') ? instanceOf(holder) : holder;
}

/** An object that a function fills or is given may have any keys. */
function isTopLevel(file: CodeFile, expr: Expr): boolean {
  if (typeof expr === 'number') return file.code.bindings[expr]?.scope === 0;
  return (
    typeof expr === 'object' && (expr?.kind === 'import' || (expr?.kind === 'member' && isTopLevel(file, expr.object)))
  );
}

/** What a call gave, such as a hook's object, whose keys its callers pick by name. */
function isResult(file: CodeFile, expr: Expr): boolean {
  const made = typeof expr === 'number' ? file.code.bindings[expr]?.value : expr;
  return typeof made === 'object' && made?.kind === 'call';
}

function globalStatus(state: Inspector, { file, evaluator }: Tracer, name: string): Presence {
  if (evaluator.libraries.globalValue({ evaluator, file }, name) !== undefined) return 'present';
  return file.semantics.hasStarImports ? exportStatus(state, evaluator, { kind: 'module', file }, name) : 'absent';
}

function classOf(holder: Value): ClassValue | undefined {
  return is(holder, 'instance') ? holder.class : is(holder, 'class') ? holder : undefined;
}

function memberStatus(state: Inspector, evaluator: Evaluator, holder: Value, name: string): Presence {
  if (typeof holder === 'object' && holder?.added?.get(name) !== undefined) return 'present';
  if (is(holder, 'module')) return exportStatus(state, evaluator, holder, name);
  if (is(holder, 'object')) {
    if (holder.keys().includes(name)) return 'present';
    return holder.get(name) === undefined && holder.type === undefined ? 'absent' : 'unknown';
  }
  if (!is(holder, 'instance') && !is(holder, 'class')) return 'unknown';
  if (declaredMember(evaluator, holder, name)) return 'present';
  const owner = classOf(holder) as ClassValue;
  const layers = [...layersOf(evaluator, instanceOf(owner))].map((layer) => layer.class);
  const hasUnknownBase = layers.some(({ facts, closure }) =>
    facts.extends.some((base) => {
      const value = evaluator.evaluate(base, closure);
      return !classOf(value) && !(is(value, 'external') && PLAIN_BASE.test(value.name ?? value.parent?.name ?? ''));
    }),
  );
  const isDynamic = layers.some(({ facts }) => facts.members.some((it) => it.name === '__getattr__'));
  const heirs = state.graph.hierarchy.descendants(symbolOf(owner) ?? '');
  const assigns = new RegExp(String.raw`\b(self|this)\.${escapePattern(name)}\s*=[^=]`);
  const isAssignedIn = (type: NodeId): boolean => {
    const symbol = state.index.symbol(type);
    return symbol !== undefined && state.linesOf(symbol).some((line) => assigns.test(line));
  };
  // A mixin counts on the other bases of its heirs.
  const isOfRelative =
    owner.facts.name.endsWith('Mixin') ||
    heirs.some((it) => state.index.symbol(`${it}.${name}`)) ||
    [...layers.flatMap((it) => symbolOf(it) ?? []), ...heirs].some(isAssignedIn);
  const isAssignedInBulk = /Object\.assign\(this|setattr\(self|__dict__/.test(state.read(owner.file.key) ?? '');
  const isUnsure = hasUnknownBase || isDynamic || isOfRelative || isAssignedInBulk;
  return isUnsure || state.index.outline(owner.file.key)?.errorLine !== undefined ? 'unknown' : 'absent';
}
