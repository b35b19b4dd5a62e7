import { EventEmitter } from 'node:events';
import { writtenName } from '../../frameworks/shared/routing/handlers';
import type { CodeFile } from '../../graph/code-file';
import { declaredMember, instanceOf, layersOf } from '../../graph/evaluator/classes';
import type { Evaluator } from '../../graph/evaluator/evaluator';
import type { Frame } from '../../graph/evaluator/frame';
import { type ClassValue, is, known, optionsOf, UNKNOWN, type Value } from '../../graph/evaluator/values';
import { symbolOf } from '../../graph/linker/declarations';
import type { Tracer } from '../../graph/linker/tracer';
import type { Expr, ReferenceFact } from '../../model/code-facts';
import type { FileKey, NodeId } from '../../model/ids';
import type { Table } from '../../model/surface';
import { escapePattern } from '../../text/patterns';
import type { Inspector } from '../inspector';
import { exportStatus, type Presence } from './lost-imports';

export interface Mention {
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

const OF_PYDANTIC =
  /^(model_\w+|parse_\w+|schema(_json)?|dict|json|copy|construct|validate|from_orm|update_forward_refs)$/;
const OF_ANY_ERROR = /^(args|with_traceback|add_note|name|message|stack|cause|code|captureStackTrace)$/;
/** Base classes that give an object no members of a project's choosing, with those that they have. */
const PLAIN_BASES: [base: RegExp, members: RegExp][] = [
  [/^(object|Generic|Protocol)$/, /^$/],
  [/^ABC$/, /^register$/],
  [/^(BaseModel|BaseSettings)$/, OF_PYDANTIC],
  [/^(Str|Int)?Enum$/, /^(name|value)$/],
  [/^(Text|Integer)Choices$/, /^(names?|values?|labels?|choices)$/],
  [/^NamedTuple$/, /^(_\w+|count|index)$/],
  [/^TypedDict$/, /^(clear|copy|get|items|keys|pop|popitem|setdefault|update|values)$/],
  // As in `class Kind(str, Enum)`. Their own members are all in lower case.
  [/^(str|int)$/, /^[a-z_]+$/],
];

export async function mentionsIn(state: Inspector, key: FileKey, names: ReadonlySet<string>): Promise<Mention[]> {
  const tracer = state.tracer(key);
  if (!tracer) return [];
  const { mentions } = await state.detailsOf(key);
  const named = mentions.filter(({ value }) => names.has(tracer.file.lastNameOf(value) ?? ''));
  return lookUp(state, tracer, named);
}

/** Whether each of these members and undeclared names leads anywhere. */
export function lookUp(state: Inspector, tracer: Tracer, references: readonly ReferenceFact[]): Mention[] {
  const { file, evaluator } = tracer;
  if (references.length === 0 || state.index.outline(file.key)?.errorLine !== undefined) return [];
  const callees = new Set(file.code.calls.map(({ callee, line }) => `${line} ${writtenName(tracer, callee)}`));
  return references.flatMap(({ value, scope, line }): Mention[] => {
    if (typeof value !== 'object' || (value?.kind !== 'member' && value?.kind !== 'global')) return [];
    const frame = evaluator.moduleFrame(file).frameOf(scope);
    const [written = '', { name }] = [writtenName(tracer, value), value];
    const mention = { written, name, line, isCalled: callees.has(`${line} ${written}`) };
    if (value.kind === 'global') return [{ ...mention, holder: null, presence: globalStatus(state, tracer, name) }];
    const holder = holderOf(evaluator, value.object, frame);
    const objects = optionsOf(holder).filter((it) => is(it, 'object'));
    const isDeclared =
      objects.length === 0 ||
      isTopLevel(file, value.object) ||
      isResult(file, value.object) ||
      isGivenByLibrary(evaluator, frame, value.object);
    const status = memberStatus(state, evaluator, holder, name);
    const presence = isDeclared || status === 'present' ? status : 'unknown';
    const member = is(holder, 'instance') || is(holder, 'class') ? declaredMember(evaluator, holder, name) : undefined;
    const isFunction = objects.some((it) => isCallable(known(it.get(name) ?? null)));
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
  const made = file.boundTo(expr);
  return typeof made === 'object' && made?.kind === 'call';
}

/** A parameter that a library fills with an object of the project's, as a store does for its selectors. */
function isGivenByLibrary(evaluator: Evaluator, frame: Frame, expr: Expr): boolean {
  const parameter = frame.file.boundTo(expr);
  if (typeof parameter !== 'object' || parameter?.kind !== 'parameter') return false;
  const use = { evaluator, frame: frame.frameOf(parameter.scope) };
  return is(evaluator.libraries.parameterValue(use, parameter.index), 'object');
}

function globalStatus(state: Inspector, { file, evaluator }: Tracer, name: string): Presence {
  if (evaluator.libraries.globalValue({ evaluator, file }, name) !== undefined) return 'present';
  return file.semantics.hasStarImports ? exportStatus(state, evaluator, { kind: 'module', file }, name) : 'absent';
}

export function classOf(holder: Value): ClassValue | undefined {
  return is(holder, 'instance') ? holder.class : is(holder, 'class') ? holder : undefined;
}

function memberStatus(state: Inspector, evaluator: Evaluator, holder: Value, name: string): Presence {
  if (typeof holder === 'object' && holder?.added?.get(name) !== undefined) return 'present';
  if (is(holder, 'module')) return exportStatus(state, evaluator, holder, name);
  if (is(holder, 'choice')) {
    const all = holder.options.map((option) => memberStatus(state, evaluator, option, name));
    return all.includes('present') ? 'present' : all.includes('unknown') ? 'unknown' : 'absent';
  }
  if (is(holder, 'object')) {
    if (holder.keys().includes(name)) return 'present';
    if (holder.type === undefined) return holder.get(name) === undefined ? 'absent' : 'unknown';
    return memberStatus(state, evaluator, holder.type, name) === 'present' ? 'present' : 'unknown';
  }
  if (!is(holder, 'instance') && !is(holder, 'class')) return 'unknown';
  const owner = classOf(holder) as ClassValue;
  const declared = declaredMember(evaluator, holder, name);
  if (declared) return declared.member.symbol === undefined && isLoadedBare(state, owner) ? 'unknown' : 'present';
  const layers = [...layersOf(evaluator, instanceOf(owner))].map((layer) => layer.class);
  const isDynamic = layers.some(({ facts }) => facts.members.some((it) => it.name === '__getattr__'));
  const heirs = state.graph.hierarchy.descendants(symbolOf(owner) ?? '');
  const assigns = new RegExp(String.raw`\b(self|this)\.${escapePattern(name)}\s*=(?!=)`);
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
  const isUnsure = mayInheritFromLibrary(evaluator, owner, name) || isDynamic || isOfRelative || isAssignedInBulk;
  return isUnsure || state.index.outline(owner.file.key)?.errorLine !== undefined ? 'unknown' : 'absent';
}

/** Whether a base that the project does not declare may have this member. */
export function mayInheritFromLibrary(evaluator: Evaluator, owner: ClassValue, name: string): boolean {
  return [...layersOf(evaluator, instanceOf(owner))].some(({ class: { facts, closure } }) =>
    facts.extends.some((base) => isUnreadBaseWith(evaluator.evaluate(base, closure), name)),
  );
}

function isUnreadBaseWith(base: Value, name: string): boolean {
  if (!is(base, 'external')) return !classOf(base);
  if (/^(node:)?events$/.test(base.module)) return name in new EventEmitter() || name in EventEmitter;
  if (base.package === '' && /^(Exception|(Value|Runtime)?Error)\b/.test(base.path)) return OF_ANY_ERROR.test(name);
  const [, members] = PLAIN_BASES.find(([plain]) => plain.test(base.name ?? base.parent?.name ?? '')) ?? [];
  return members?.test(name) ?? true;
}

/** SQLAlchemy loads a row without running its constructor, so the row lacks what only methods put on it. */
function isLoadedBare(state: Inspector, model: ClassValue): boolean {
  const id = symbolOf(model);
  const isMapped = ({ sources }: Table): boolean =>
    sources.some((it) => it.symbol === id && it.framework === 'sqlalchemy');
  return state.index.surface().nodes.table.some(isMapped) && !state.read(model.file.key)?.includes('reconstructor');
}

/** Whether a class is still there, and certainly has no member of this name. */
export function lacksMember(state: Inspector, type: NodeId, name: string): boolean {
  const found = state.classOf(type);
  return found !== undefined && memberStatus(state, found.evaluator, instanceOf(found.value), name) === 'absent';
}
