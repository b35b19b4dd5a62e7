import type { Expr, ReferenceFact } from '../../model/code-facts';
import type { CallTraits, Certainty } from '../../model/graph';
import { MODULE_SYMBOL, type NodeId } from '../../model/ids';
import { addToList } from '../../model/list-map';
import type { CodeFile } from '../code-file';
import type { Call } from '../evaluator/call';
import { declaredMember, instanceOf, layersOf } from '../evaluator/classes';
import type { Evaluator } from '../evaluator/evaluator';
import type { Frame } from '../evaluator/frame';
import { dependOnReexport, importValue } from '../evaluator/modules';
import { is, known, optionsOf, type Value } from '../evaluator/values';
import { declarationOf, symbolOf } from './declarations';
import type { FileLinks, Link, LinkKind } from './file-links';
import { isCertainlyForeign, isLibrarysOwn } from './foreign-calls';

/** Finds the imports, inheritance, calls and references of one file. No edge comes from a name alone. */
export class EdgeFinder {
  private readonly links: Link[] = [];
  /** By target, then by source. */
  private readonly between = new Map<NodeId, Map<string, Link[]>>();
  private readonly unresolved: FileLinks['unresolved'] = [];
  private readonly file: CodeFile;
  private readonly module: Frame;

  constructor(private readonly evaluator: Evaluator) {
    this.file = evaluator.home;
    this.module = evaluator.moduleFrame(this.file);
  }

  find(): FileLinks {
    const { code } = this.file;
    this.imports();
    this.inheritance();
    code.calls.forEach((_, index) => this.call(this.evaluator.callAt(this.module, index)));
    for (const { value, scope, line, owner } of code.references) {
      const target = symbolOf(known(this.evaluator.evaluate(value, this.module.frameOf(scope))));
      if (target) this.add('references', owner ?? this.file.scope(scope).owner, target, line, 'static');
    }
    for (const read of code.reads ?? []) this.propertyRead(read);
    for (const write of code.writes ?? []) this.propertyWrite(write);
    this.uses();
    return { links: this.links.sort((a, b) => a[3] - b[3]), unresolved: this.unresolved };
  }

  private add(kind: LinkKind, from: string, to: NodeId, line: number, certainty: Certainty, receiver?: NodeId): void {
    let sources = this.between.get(to);
    if (!sources) {
      // What an ignored file declares is no node.
      if (!this.evaluator.codebase.isIndexed(to)) return;
      this.between.set(to, (sources = new Map()));
    }
    const link: Link = receiver ? [kind, from, to, line, certainty, receiver] : [kind, from, to, line, certainty];
    const same = sources.get(from)?.findLast((it) => it[3] === line && it[0] === kind);
    if (!same) {
      addToList(sources, from, link);
      this.links.push(link);
    } else if (same[4] !== 'static') same.splice(0, same.length, ...link);
  }

  private propertyRead({ value, scope, line, owner }: ReferenceFact): void {
    if (typeof value !== 'object' || value?.kind !== 'member') return;
    const frame = this.module.frameOf(scope);
    const from = owner ?? this.file.scope(scope).owner;
    const holder = known(this.evaluator.evaluate(value.object, frame));
    const mayHoldConstants = is(holder, 'module') || is(holder, 'class') || is(holder, 'object');
    const constant = mayHoldConstants ? declarationOf(this.evaluator, value, frame) : undefined;
    if (constant && !this.between.get(constant)?.has(from)) this.add('uses', from, constant, line, 'static');
    const found = is(holder, 'instance') ? declaredMember(this.evaluator, holder, value.name) : undefined;
    if (found?.member.kind !== 'getter' || found.member.symbol === undefined) return;
    const target = found.layer.class.file.idOf(found.member.symbol);
    this.add('references', from, target, line, 'static');
  }

  private propertyWrite({ value, scope, line, owner }: ReferenceFact): void {
    if (typeof value !== 'object' || value?.kind !== 'member') return;
    const holder = known(this.evaluator.evaluate(value.object, this.module.frameOf(scope)));
    const found = is(holder, 'instance') ? declaredMember(this.evaluator, holder, value.name) : undefined;
    if (found?.member.setter === undefined) return;
    const target = found.layer.class.file.idOf(found.member.setter);
    this.add('references', owner ?? this.file.scope(scope).owner, target, line, 'static');
  }

  /** Names of constants, types and the like, where no other edge already ties the two symbols. */
  private uses(): void {
    const declarations = new Map<number, NodeId | undefined>();
    for (const [binding, owner, line] of this.file.code.uses ?? []) {
      if (!declarations.has(binding)) declarations.set(binding, declarationOf(this.evaluator, binding, this.module));
      const target = declarations.get(binding);
      if (!target || target === this.file.idOf(owner)) continue;
      const [other] = this.between.get(target)?.get(owner) ?? [];
      if (!other || other[0] === 'uses') this.add('uses', owner, target, line, 'static');
    }
  }

  private imports(): void {
    const { evaluator, file } = this;
    file.code.imports.forEach(({ line }, index) => {
      const { key, probes } = evaluator.codebase.resolveImport(file, index);
      for (const probe of probes) evaluator.dependOn(probe);
      if (key === undefined || key === file.key) return;
      this.add('imports', '', key, line, 'static');
      if (file.code.reexports.includes(index)) dependOnReexport(evaluator, key);
    });
    // `from package import module` imports that module's file too.
    for (const { value } of evaluator.codebase.resolver.hasSubmodules(file.semantics) ? file.code.bindings : []) {
      if (typeof value !== 'object' || value?.kind !== 'import' || value.name === undefined) continue;
      const module = importValue(evaluator, file, value, false);
      const line = file.code.imports[value.index]?.line ?? 1;
      if (is(module, 'module') && module.file) this.add('imports', '', module.file.key, line, 'static');
    }
  }

  private inheritance(): void {
    const inherit = (from: string, base: Expr, frame: Frame, line: number, isLiteral: boolean): void => {
      for (const value of optionsOf(this.evaluator.evaluate(base, frame))) {
        const of = is(value, 'instance') ? value.class : value;
        if (!is(of, 'class') || (isLiteral && of.facts.members.every(({ kind }) => kind === 'field'))) continue;
        this.add('inherits', from, of.file.idOf(of.facts.symbol), line, 'static');
      }
    };
    for (const facts of this.file.code.classes) {
      const frame = this.module.frameOf(facts.scope);
      for (const base of [...facts.extends, ...facts.implements]) inherit(facts.symbol, base, frame, facts.line, false);
    }
    // `const store: Store = { save() {} }` implements the interface as a class would.
    for (const { symbol, type, value, scope } of this.file.code.bindings) {
      const literal = this.file.boundTo(value);
      if (symbol === undefined || type === undefined || typeof literal !== 'object' || literal?.kind !== 'object')
        continue;
      const method = this.file.code.scopes.find(({ named, owner }) => named && owner.startsWith(`${symbol}.`));
      if (method) inherit(symbol, type, this.module.frameOf(scope), method.line, true);
    }
  }

  private call(call: Call): void {
    const { form, line, owner, scope, callee: written } = call.facts;
    const from = owner ?? this.file.scope(scope).owner;
    const kind = form === 'super' || form === 'tag' ? 'references' : 'calls';
    const options = optionsOf(call.callee).filter((option) => option !== null);
    const targets = new Set(options.map(symbolOf));
    const receiver = this.openReceiver(call);
    for (const target of targets) {
      if (target) this.add(kind, from, target, line, targets.size === 1 ? 'static' : 'inferred', receiver);
    }
    for (const target of options.flatMap((option) => this.runWith(option) ?? []))
      this.add('references', from, target, line, options.length === 1 ? 'static' : 'inferred');
    const isResolved = !targets.has(undefined) && targets.size > 0;
    const isLibraryMember = options.some(
      (option) => is(option, 'external') && option.name !== undefined && call.receiver !== undefined,
    );
    const declared = isLibraryMember ? undefined : declarationOf(this.evaluator, written, call.frame);
    if (declared) this.add(kind, from, declared, line, 'static', receiver);
    if (isResolved || form === 'super') return;

    const indirect = this.indirectTarget(call, options);
    if (indirect) this.add(kind, from, indirect.target, line, indirect.certainty);
    else if (!declared && call.name !== undefined && !options.some((option) => isCertainlyForeign(option, call))) {
      this.unresolved.push([call.name, from, line, traitsOf(call, options)]);
    }
  }

  /** What a call runs although it does not name it: an inherited constructor, the method of a callable object, or the constant that holds a nameless function. */
  private runWith(callee: Value): NodeId | undefined {
    if (is(callee, 'instance')) {
      const { callMember } = callee.class.file.semantics;
      return callMember === undefined ? undefined : symbolOf(this.evaluator.ownMember(callee, callMember));
    }
    if (is(callee, 'function')) {
      const { named, parent, owner } = callee.file.scope(callee.scope);
      return !named && parent === 0 && owner !== MODULE_SYMBOL ? callee.file.idOf(owner) : undefined;
    }
    if (!is(callee, 'class') || callee.facts.extends.length === 0) return undefined;
    for (const layer of layersOf(this.evaluator, instanceOf(callee))) {
      const { file, facts } = layer.class;
      const constructor = facts.construct === undefined ? undefined : file.scope(facts.construct);
      if (constructor?.named) return facts === callee.facts ? undefined : file.idOf(constructor.owner);
    }
    return undefined;
  }

  /** The receiver's class, unless the receiver is known to be of exactly that class. */
  private openReceiver(call: Call): NodeId | undefined {
    const receiver = known(call.receiver ?? null);
    if (!is(receiver, 'instance')) return undefined;
    // `new this()` in a static method makes whichever subclass that was called on.
    const maker = receiver.creation?.facts.callee;
    const isOpen = !receiver.creation || (typeof maker === 'object' && maker?.kind === 'this');
    return isOpen ? symbolOf(receiver.class) : undefined;
  }

  /** `save.call(this)`, and a component inside a wrapper that we know nothing about. */
  private indirectTarget(call: Call, options: Value[]): { target: NodeId; certainty: Certainty } | undefined {
    if (call.name === 'call' || call.name === 'apply') {
      const target = is(call.receiver, 'function') ? symbolOf(call.receiver) : undefined;
      if (target) return { target, certainty: 'static' };
    }
    const [only] = options;
    if (options.length !== 1) return undefined;
    const wrapped = is(only, 'external')
      ? only.call?.at(0)
      : is(only, 'function')
        ? only.closure.args?.at(0)
        : undefined;
    const target = is(wrapped, 'function') || call.facts.form === 'jsx' ? symbolOf(wrapped) : undefined;
    return target ? { target, certainty: 'inferred' } : undefined;
  }
}

function traitsOf(call: Call, callees: Value[]): CallTraits {
  return {
    receiver: call.receiverName,
    isOnLibraryValue: callees.some(isLibrarysOwn) || undefined,
    hasArguments: call.facts.args.length > 0 || undefined,
  };
}
