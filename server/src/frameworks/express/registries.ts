import type { Call, Tracer } from '../api';
import type { MountFinding, RouterFinding } from '../shared/routing/findings';
import { receiversOf } from '../shared/routing/node-calls';
import { nodeRoutersOf, pathsAt } from '../shared/routing/node-routers';

const REGISTERS = /^(add|register|mount|use)([A-Z]\w*)?$/;
const ANY_APPLICATION = 'any application';

/** `plugin.addRouter('/search', router)` hands a router to a registry, which most likely mounts it at that path. */
export function readRegistration(call: Call, tracer: Tracer): void {
  const [prefix, router] = call.facts.args;
  if (typeof prefix !== 'string' || !prefix.startsWith('/') || router === undefined) return;
  if (!REGISTERS.test(call.name ?? '') || receiversOf(call, tracer).length > 0) return;
  for (const { id } of nodeRoutersOf(call.at(1), tracer).filter(({ isForeign }) => !isForeign)) {
    tracer.emit<RouterFinding>({ kind: 'router', id: ANY_APPLICATION, isRoot: true });
    tracer.emit<MountFinding>({
      kind: 'mount',
      parent: ANY_APPLICATION,
      child: id,
      prefix: `${pathsAt(call, 0)[0]}/`,
      isGuess: true,
    });
  }
}
