import type { Edge } from '../../../model/graph';
import { addToList } from '../../../model/list-map';
import type { Table } from '../../../model/surface';
import { is, known, type Tracer, type Value } from '../../api';
import { type AssemblyInput, findingsOf } from '../assembly-input';
import { symbolHolding } from '../functions';
import type { Catalog } from './assembly/catalog';
import type { HookFinding, Ref, UseFinding } from './findings';

export function addHook(tracer: Tracer, ref: Ref | undefined, methods: string[], hook: Value | undefined): void {
  const target = known(hook ?? null);
  const code = is(target, 'function') ? symbolHolding(target) : undefined;
  if (!ref || !code || methods.length === 0) return;
  tracer.emit<HookFinding>({ kind: 'model-hook', repo: tracer.file.repo, ref, methods, code });
}

/** A write calls its model's hooks. An option may turn them off, so these are inferred. */
export function hookEdges(input: AssemblyInput, catalog: Catalog): Edge[] {
  const hooks = new Map<Table, HookFinding[]>();
  for (const hook of findingsOf<HookFinding>(input, 'model-hook'))
    for (const table of catalog.find(hook.ref, hook.repo)) addToList(hooks, table, hook);
  const edges = new Map<string, Edge>();
  for (const { from, repo, path, line, ref, method } of findingsOf<UseFinding>(input, 'table-use')) {
    if (method === undefined || hooks.size === 0) continue;
    for (const { methods, code } of catalog.find(ref, repo, path).flatMap((table) => hooks.get(table) ?? [])) {
      if (code === from || !methods.includes(method)) continue;
      edges.set(`${from} ${line} ${code}`, { kind: 'calls', from, to: code, repo, path, line, certainty: 'inferred' });
    }
  }
  return [...edges.values()];
}

/** Gives the methods that set off a hook such as `beforeCreate`, from those of each event. */
export function methodsByHook(byEvent: Record<string, string[]>): (hook: string | undefined) => string[] {
  return (hook) => byEvent[/^(?:before|after)(\w+)$/i.exec(hook ?? '')?.[1] ?? ''] ?? [];
}
