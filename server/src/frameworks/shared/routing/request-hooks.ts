import { type NodeId, splitSymbolId } from '../../../model/ids';
import type { RequestHook } from '../../../model/surface';
import { type Evaluator, is, known, type Tracer, type Value } from '../../api';
import { type AssemblyInput, findingsOf } from '../assembly-input';
import { ancestry, classesOf } from '../tables/reading/classes';
import { flattened } from '../values';
import type { Mounts } from './mounts';
import { codeRunBy } from './own-middleware';
import { finishPattern } from './patterns';
import type { Router } from './routers';

interface HookFinding extends RequestHook {
  kind: 'request-hook';
  /** Its `prefix` is below this router's. */
  router?: string;
}

type Reach = Omit<HookFinding, 'kind' | 'code' | 'repo'>;

/** Reports functions or classes that run around requests, such as middleware and error handlers. */
export function addRequestHooks(tracer: Tracer, given: readonly (Value | undefined)[], reach: Reach): void {
  const values = given.flatMap((it) => flattened(known(it ?? null)));
  // `sequence(a, b)` runs what it is given.
  const parts = values.flatMap((it) =>
    is(it, 'external') ? (it.call?.args ?? []).filter((arg) => is(arg, 'function')) : it,
  );
  for (const code of new Set(parts.flatMap((it) => codeOf(tracer.evaluator, it))))
    tracer.emit<HookFinding>({ kind: 'request-hook', code, repo: tracer.file.repo, ...reach });
}

export function behind({ framework, id, base }: Router, prefix = ''): Reach {
  return { framework, router: id, prefix: `${base}/${prefix}` };
}

/** Each framework has its own names for the methods that it calls, so all of a class's count. */
function codeOf(evaluator: Evaluator, value: Value): NodeId[] {
  const layers = classesOf(value).flatMap((it) => ancestry(evaluator, it));
  const methods = layers.flatMap(({ class: { file, facts } }) =>
    facts.members.flatMap(({ kind, symbol }) => (kind === 'method' && symbol ? file.idOf(symbol) : [])),
  );
  return layers.length > 0 ? methods : codeRunBy(evaluator, [value]).filter((it) => splitSymbolId(it));
}

export function assembleHooks(input: AssemblyInput, mounts: Mounts): RequestHook[] {
  const hooks = findingsOf<HookFinding>(input, 'request-hook').flatMap(({ kind: _kind, router, ...hook }) =>
    router === undefined
      ? hook
      : mounts
          .placements(router)
          .map(({ prefix }) => ({ ...hook, prefix: finishPattern(prefix + hook.prefix).pattern })),
  );
  return [...new Map(hooks.map((it) => [JSON.stringify(it), it])).values()];
}
