import type { CallFact, Expr } from '../../model/code-facts';
import { dependsOn } from '../../model/dependencies';
import { fileKey, type Location, type NodeId, symbolId } from '../../model/ids';
import type { CodeFile } from '../code-file';
import { Call } from '../evaluator/call';
import { layersOf } from '../evaluator/classes';
import type { Evaluator } from '../evaluator/evaluator';
import { argumentList, Frame } from '../evaluator/frame';
import { enter } from '../evaluator/invoke';
import { asListed } from '../evaluator/maps';
import { moduleNamed } from '../evaluator/modules';
import { enclosingCall, ITERATING_METHODS } from '../evaluator/parameters';
import { codeFileAt, pathsUnder } from '../evaluator/project-files';
import {
  type FunctionValue,
  type InstanceValue,
  is,
  isFunctionAt,
  itemsOf,
  optionsOf,
  UNKNOWN,
  type Value,
} from '../evaluator/values';
import { type Audience, audienceOf } from './audience';
import type { Finding, Link } from './file-links';
import type { Observer } from './observer';

/** Where a call stands, and the symbol that makes it. */
export interface Site extends Location {
  from: NodeId;
}

const MAX_FOLLOWED_DEPTH = 12;
const MAX_ROUNDS = 300;
/** Calls traced for one file, beyond its own. */
const MAX_EXTRA_CALLS = 100_000;

/** Walks one file's code as if it ran, for the observers, and follows calls into other functions where they ask. */
export class Tracer {
  readonly file: CodeFile;
  /** Edges of this file that only a framework can see. */
  readonly links: Link[] = [];
  private readonly findings = new Map<string, Finding>();
  private readonly followed = new Set<Call | InstanceValue>();
  private readonly memory = new Map<unknown, unknown>();
  private budget: number;
  private emitted = 0;
  /** The observers that are shown the code being traced. */
  private audience: Audience;

  constructor(
    readonly evaluator: Evaluator,
    private readonly observers: readonly Observer[],
  ) {
    this.file = evaluator.home;
    this.audience = audienceOf(observers);
    this.budget = this.file.code.calls.length + MAX_EXTRA_CALLS;
  }

  traceFile(): Finding[] {
    const module = this.evaluator.moduleFrame(this.file);
    for (const observer of this.observers) observer.onFile?.(this);
    this.file.code.classes.forEach((_, index) => {
      for (const observer of this.observers) observer.onClass?.(this.evaluator.classAt(module, index), this);
    });
    this.trace(module, true);
    return [...this.findings.values()];
  }

  /** Reports a finding; an equal one is reported once. */
  emit<T extends Finding>(finding: T): void {
    this.emitted++;
    this.findings.set(JSON.stringify(finding), finding);
  }

  /** Keeps what an observer has worked out, for as long as this file is being linked. */
  remember<T>(key: unknown, make: () => T): T {
    if (!this.memory.has(key)) this.memory.set(key, make());
    return this.memory.get(key) as T;
  }

  /** Lines of another file may only enter a finding through here, so that it is renewed when they move. */
  locate(file: CodeFile, line: number): Location {
    if (file !== this.file) this.evaluator.dependOn(dependsOn.layout(file.key));
    return { repo: file.repo, path: file.path, line };
  }

  siteOf({ file, facts }: Call): Site {
    return { ...this.locate(file, facts.line), from: symbolId(file.key, facts.owner ?? file.scope(facts.scope).owner) };
  }

  /** Links a call of the traced file to code that it may run in a way which only its framework knows. */
  mayRun({ file, facts }: Call, target: NodeId): void {
    this.links.push(['calls', facts.owner ?? file.scope(facts.scope).owner, target, facts.line, 'inferred']);
  }

  /** The outermost call of those that were followed to get to `call`; `call` itself if there were none. */
  originOf(call: Call): Call {
    return call.frame.caller ? this.originOf(call.frame.caller) : call;
  }

  /** Names what `call` makes, the same from whichever file it is seen, and differently for each call of a factory. */
  identify(call: Call): string {
    this.locate(call.file, 0);
    const { caller, round } = call.frame;
    return `${caller ? `${this.identify(caller)}>` : ''}${call.file.key}@${call.index}${round}`;
  }

  /** Decorators and other expressions of a declaration, evaluated where it stands. */
  evaluateAll(exprs: readonly Expr[] | undefined, frame: Frame): Value[] {
    return exprs?.map((expr) => this.evaluator.evaluate(expr, frame)) ?? [];
  }

  /** Traces a function that a library calls back, such as a plugin, with the arguments that it would get. */
  run(target: FunctionValue, args: Value[], caller: Call, round?: string): void {
    if (caller.depth < MAX_FOLLOWED_DEPTH) this.trace(enter(target, argumentList(args), caller, round), false);
  }

  /** Shows the observers the call that a library makes in place of `call`, as if it were written there. */
  showAs({ frame, index, facts }: Call, callee: Expr, args: Expr[]): void {
    this.show(new Call(this.evaluator, frame, index, { ...facts, callee, args }));
  }

  /** See `Observer.onSharedHandler`. */
  showHandler(handler: FunctionValue, route: { name: string; at: Location }): boolean {
    return this.observers.map((it) => it.onSharedHandler?.(handler, route, this)).includes(true);
  }

  /** Traces the factories and constructors inside which `call` ran, to see what else they did with its result. */
  followMakers(call: Call): void {
    for (let at = call.frame.caller; at; at = at.frame.caller) this.follow(at);
  }

  /** Traces the body of the function or the constructors that `call` calls, once. */
  follow(call: Call): void {
    if (this.followed.has(call)) return;
    this.followed.add(call);
    this.traceCallee(call);
  }

  /** The module that `specifier` names from `from`, for frameworks that import by string. */
  importModule(from: CodeFile, specifier: string): Value {
    return moduleNamed(this.evaluator, from, specifier);
  }

  /** Whether the project has this file, or that module under any extension. */
  hasFile(repo: string, path: string): boolean {
    this.evaluator.dependOn(dependsOn.module(repo, path));
    return this.evaluator.codebase.source.has(fileKey(repo, path));
  }

  /** The files with code anywhere below a folder, in order. */
  filesUnder(repo: string, folder: string): CodeFile[] {
    return pathsUnder(this.evaluator, repo, folder).flatMap((path) => codeFileAt(this.evaluator, repo, path) ?? []);
  }

  private traceCallee(call: Call): void {
    if (call.depth >= MAX_FOLLOWED_DEPTH) return;
    for (const callee of optionsOf(call.callee)) {
      if (is(callee, 'function') && callee.scope !== 0 && !isRecursive(call, callee))
        this.trace(enter(callee, call, call), false);
      if (!is(callee, 'class') || !is(call.result, 'instance')) continue;
      for (const { class: owner, frame } of layersOf(this.evaluator, call.result)) {
        if (owner.facts.construct !== undefined) this.trace(frame, false);
      }
    }
  }

  /** `isOwn` marks the walk over the file itself, which also enters the methods of classes. */
  private trace(frame: Frame, isOwn: boolean): void {
    const { file } = frame;
    if (!isOwn && this.evaluator.budget.isSpent) return;
    for (const index of file.scope(frame.scope).calls) {
      const { form, args } = file.code.calls[index] as CallFact;
      if ((form !== 'jsx' || args.length > 0) && this.budget-- > 0) this.show(this.evaluator.callAt(frame, index));
    }
    for (const scope of this.budget > 0 ? file.scopesIn(frame.scope) : []) {
      const { decorators, self } = file.scope(scope);
      if (decorators?.length) {
        const value: FunctionValue = { kind: 'function', file, scope, closure: frame };
        for (const onDecorated of this.audience.onDecorated) onDecorated(value, this);
      }
      if (!isOwn && self && 'class' in self) continue;
      for (const inner of this.rounds(frame, scope)) this.trace(inner, isOwn);
    }
  }

  private show(call: Call): void {
    const { audience } = this;
    const { alternatives } = call;
    for (const hook of call.facts.form === 'jsx' ? audience.onElement : audience.onCall) {
      const emitted = this.emitted;
      hook(call, this);
      // Many observers know no choice. The others need the call itself, which is the one that its chain holds.
      if (alternatives.length > 0 && this.emitted === emitted) for (const each of alternatives) hook(each, this);
    }
    const isOurs = optionsOf(call.callee).some((callee) => is(callee, 'function') || is(callee, 'class'));
    if (!isOurs || call.facts.form === 'super') return;
    const alone: Observer[] = [];
    for (const { observer, follows } of audience.followers) {
      const wish = follows(call, this);
      if (wish === 'alone') alone.push(observer);
      else if (wish) return this.follow(call);
    }
    if (alone.length === 0 || this.followed.has(call)) return;
    this.audience = audienceOf(alone);
    this.traceCallee(call);
    this.audience = audience;
  }

  /** One frame for each item where `scope` is the body of a loop over a known list, and else its one frame. */
  private rounds(parent: Frame, scope: number): Frame[] {
    const plain = parent.frameOf(scope);
    const { loop, callback, calls } = parent.file.scope(scope);
    if (calls.length === 0 && parent.file.scopesIn(scope).length === 0) return [];
    let collection: Value | undefined;
    if (loop !== undefined) collection = asListed(this.evaluator, this.evaluator.evaluate(loop, parent));
    else if (callback?.position === 0) {
      const call = enclosingCall(this.evaluator, plain);
      if (ITERATING_METHODS.has(call?.name ?? '')) collection = call?.receiver;
    }
    const items = [...new Set(itemsOf(collection))];
    if (items.length < 2 || items.length > MAX_ROUNDS) return [plain];
    return items.map(
      (item, at) => new Frame(parent.file, scope, parent, { args: argumentList([item, UNKNOWN]), round: `#${at}` }),
    );
  }
}

/**
 * Recursion is only followed through the items of a known list, as when routers are mounted from a tree. A helper that
 * other files call, each from within the last one's callback, is no recursion.
 */
function isRecursive(call: Call, { file, scope }: FunctionValue): boolean {
  if (call.frame.round !== '') return false;
  for (let at = call.frame.caller; at; at = at.frame.caller) {
    const isEntered = optionsOf(at.callee).some((it) => isFunctionAt(it, { file, scope }));
    if (isEntered && (call.file === file || call.file === at.file)) return true;
  }
  return false;
}
