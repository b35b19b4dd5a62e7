import { isTestPath } from '../../languages/file-kinds';
import { lineKeyOf, MODULE_SYMBOL, symbolId } from '../../model/ids';
import type { SurfaceKind } from '../../model/node-kinds';
import { type Gap, type Route, UNKNOWN_FRAMEWORK } from '../../model/surface';
import { compareLocations } from '../../text/order';
import type { Call, ClassValue, CodeFile, Tracer } from '../api';
import { type AssemblyInput, findingsOf } from './assembly-input';
import type { RequestFinding } from './requests/findings';
import type { EndpointFinding } from './routing/findings';
import { writtenName } from './routing/handlers';
import { withoutLessInformed } from './traces';

/** The calls of `router.get().post().put()` go by one name, and so make one blind spot. */
const CHAINED_VERBS = /(\.(?:get|post|put|patch|delete))(\.(get|post|put|patch|delete))+$/;

interface GapFinding extends Omit<Gap, 'kind'> {
  kind: 'gap';
  gap: Gap['kind'];
  trace: string;
}

/** A chain of calls that settles what a shorter one could not. */
interface SettledFinding {
  kind: 'settled';
  trace: string;
}

/** A call that declares an entry or a table is a gap unless its name is known, here or to a caller. */
export function noteDeclaration(tracer: Tracer, call: Call, kind: SurfaceKind, isKnown: boolean): void {
  if (!isKnown) addGap(tracer, call, { kind: 'declaration', method: kind });
  else noteSettled(tracer, call);
}

/** The same for what a call mounts at a path, which goes by `name`. */
export function noteMount(tracer: Tracer, call: Call, name: string, isKnown: boolean): void {
  if (isKnown) noteSettled(tracer, call);
  else if (!isTestPath(call.file.path))
    tracer.emit<GapFinding>({ kind: 'gap', gap: 'mount', name, ...tracer.siteOf(call), trace: tracer.identify(call) });
}

function noteSettled(tracer: Tracer, call: Call): void {
  if (call.depth > 0) tracer.emit<SettledFinding>({ kind: 'settled', trace: tracer.identify(call) });
}

/** Reports a call that the code does not settle. It stands at the outermost call that was followed to it. */
export function addGap(tracer: Tracer, call: Call, gap: Pick<Gap, 'kind' | 'method' | 'holder'>): void {
  const origin = tracer.originOf(call);
  if (isTestPath(origin.file.path)) return;
  const { kind, ...rest } = gap;
  const name = writtenName(origin, origin.facts.callee)?.replace(CHAINED_VERBS, '$1') ?? 'a computed name';
  tracer.emit<GapFinding>({
    kind: 'gap',
    gap: kind,
    name,
    ...rest,
    ...tracer.siteOf(origin),
    trace: tracer.identify(call),
  });
}

/** Reports a guard that refuses on requests which only its own code knows. */
export function addGuardGap(tracer: Tracer, name: string, file = tracer.file, line = 1): void {
  addGapAt(tracer, 'guard', name, file, line);
}

/** Reports a model whose table's name is not known. */
export function addUnnamedTable(tracer: Tracer, { file, facts }: ClassValue): void {
  const site = { ...tracer.locate(file, facts.line), from: file.idOf(facts.symbol) };
  const trace = `${file.key}:${facts.line}`;
  tracer.emit<GapFinding>({ kind: 'gap', gap: 'declaration', method: 'table', name: facts.name, ...site, trace });
}

export function addGapAt(
  tracer: Tracer,
  gap: Gap['kind'],
  name: string,
  file: CodeFile,
  line: number,
  from = symbolId(file.key, MODULE_SYMBOL),
): void {
  const site = { ...tracer.locate(file, line), from };
  tracer.emit<GapFinding>({ kind: 'gap', gap, name, ...site, trace: `${file.key}:${line}` });
}

/** A wrapper that cannot know its URL is no gap where its callers tell it. */
export function assembleGaps(input: AssemblyInput, routes: readonly Route[]): Gap[] {
  const recognized = routes.filter(({ framework }) => framework !== UNKNOWN_FRAMEWORK);
  const requests = findingsOf<RequestFinding>(input, 'request');
  // Of two routes with one name, only one is listed.
  const frameworks = new Set(recognized.map(({ framework }) => framework));
  const endpoints = findingsOf<EndpointFinding>(input, 'endpoint').filter((it) => frameworks.has(it.framework));
  const settled = new Set([...[...requests, ...endpoints].map(({ at }) => at), ...recognized].map(lineKeyOf));
  const served = new Set(recognized.map(({ method, handler }) => `${method} ${handler}`));
  const isSettled = (it: GapFinding): boolean =>
    (it.gap === 'request' || it.gap === 'route') && (settled.has(lineKeyOf(it)) || served.has(`${it.name} ${it.from}`));
  const gaps = new Map<string, Gap>();
  const informed = [...requests, ...findingsOf<SettledFinding>(input, 'settled')];
  for (const finding of withoutLessInformed([...findingsOf<GapFinding>(input, 'gap'), ...informed])) {
    if (finding.kind !== 'gap' || isSettled(finding)) continue;
    const { gap: kind, trace: _trace, ...rest } = finding;
    gaps.set(`${lineKeyOf(finding)} ${kind} ${finding.holder}`, { ...rest, kind });
  }
  return [...gaps.values()].sort(compareLocations);
}
