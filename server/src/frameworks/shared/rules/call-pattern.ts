import type { Expr } from '../../../model/code-facts';
import { type NodeId, splitSymbolId } from '../../../model/ids';
import {
  type Call,
  declarationOf,
  findExport,
  type Frame,
  instanceOf,
  is,
  layersOf,
  optionsOf,
  stepsOf,
  symbolOf,
  type Tracer,
  type Value,
} from '../../api';
import { writtenName } from '../routing/handlers';

/** Something that is called or passed, as it is written and as it evaluates. */
export interface Mention {
  value: Value;
  expr: Expr | undefined;
  frame: Frame;
}

export function calleeOf(call: Call): Mention {
  return { value: call.callee, expr: call.facts.callee, frame: call.frame };
}

/** Says that one of the project's rules names something which the code uses. */
export interface RuleMatchFinding {
  kind: 'rule-match';
  call: string;
}

/** A rule's `call`: `path#Name`, `package#name`, or a name alone. */
export class CallPattern {
  /** The last part of the name. */
  readonly name: string;
  private readonly holder: string | undefined;
  private readonly qualifiedName: string;

  constructor(written: string) {
    const hash = written.lastIndexOf('#');
    this.holder = hash < 0 ? undefined : written.slice(0, hash);
    this.qualifiedName = written.slice(hash + 1);
    this.name = this.qualifiedName.slice(this.qualifiedName.lastIndexOf('.') + 1);
  }

  matches(mention: Mention, tracer: Tracer): boolean {
    return this.isInPackage(mention) || symbolsOf(mention, tracer).some((id) => this.isSymbol(id, tracer));
  }

  isInPackage({ value, expr, frame }: Mention): boolean {
    const { holder } = this;
    return optionsOf(value).some((it) => {
      if (holder === undefined || !is(it, 'external')) return false;
      // A default export has no name but the one that it is imported under.
      const isDefault = it.path === '' && (this.name === 'default' || this.name === writtenName(frame, expr));
      if (isDefault) return moduleName(it.module) === moduleName(holder);
      if (it.name !== this.name) return false;
      const names = stepsOf(it).flatMap(({ name }) => name ?? []);
      // `get(...).headers.get(...)` and what a callback is handed are other things of the same name.
      if (names.indexOf(this.name) < names.length - 1 || it.path.includes('=>')) return false;
      const full = `${moduleName(it.module)}.${names.join('.')}`;
      return full.startsWith(`${moduleName(holder)}.`) && full.endsWith(`.${this.qualifiedName}`);
    });
  }

  private isSymbol(id: NodeId, tracer: Tracer): boolean {
    const { key = '', qualifiedName = '' } = splitSymbolId(id) ?? {};
    const { holder } = this;
    if (!`.${qualifiedName}`.endsWith(`.${this.qualifiedName}`)) return false;
    if (holder === undefined || key === holder || `/${key.replace(':', '/')}`.endsWith(`/${holder}`)) return true;
    // A package of the workspace is named as it is imported.
    const module = tracer.importModule(tracer.file, holder);
    if (!is(module, 'module') || !module.file) return false;
    const [exported = ''] = qualifiedName.split('.');
    const found = findExport(tracer.evaluator, module.file, exported, false);
    const declared = found && declarationOf(tracer.evaluator, found.value, tracer.evaluator.moduleFrame(found.file));
    return declared !== undefined && `${id}.`.startsWith(`${declared}.`);
  }
}

/** Python imports the package `acme-bus` as `acme_bus`. */
function moduleName(specifier: string): string {
  return specifier
    .replace(/^node:/, '')
    .replaceAll('/', '.')
    .replaceAll('-', '_')
    .toLowerCase();
}

/** Every id under which the project may know it. A method goes by each class of its object, and by that object's name. */
function symbolsOf({ value, expr, frame }: Mention, { evaluator }: Tracer): NodeId[] {
  const ids = [...optionsOf(value).map(symbolOf), declarationOf(evaluator, expr, frame)];
  if (typeof expr === 'object' && expr?.kind === 'member') {
    const receivers = optionsOf(evaluator.evaluate(expr.object, frame));
    const instances = receivers.flatMap((it) => (is(it, 'class') ? instanceOf(it) : is(it, 'instance') ? it : []));
    const classes = instances.flatMap((it) => Array.from(layersOf(evaluator, it), (layer) => symbolOf(layer.class)));
    for (const holder of [declarationOf(evaluator, expr.object, frame), ...classes])
      ids.push(holder && `${holder}.${expr.name}`);
  }
  return ids.filter((id) => id !== undefined);
}
