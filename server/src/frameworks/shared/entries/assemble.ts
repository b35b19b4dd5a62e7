import type { Edge } from '../../../model/graph';
import { lineKeyOf, type NodeId, surfaceId } from '../../../model/ids';
import { addToList } from '../../../model/list-map';
import { NODE_KINDS } from '../../../model/node-kinds';
import type { Entry, Guard, Send, Surface } from '../../../model/surface';
import { compareLocations, compareText } from '../../../text/order';
import { escapePattern } from '../../../text/patterns';
import { type AssemblyInput, findingsOf } from '../assembly-input';
import { globalGuardsOf } from '../guards/assemble';
import { guardNames, withoutRepeats } from '../guards/describe';
import { guardsThatPick } from '../guards/picking/assemble';
import type { GlobalGuardFinding } from '../routing/findings';
import { withoutLessInformed } from '../traces';
import type { EntryFinding, SendFinding } from './findings';

/** An entry with all that was found of it. */
interface Joined {
  entry: Entry;
  guards: Guard[];
  findings: EntryFinding[];
}

/** Joins each entry's handlers, and matches sends to entries by name, in any repository. */
export function assembleEntries(input: AssemblyInput): {
  entries: Entry[];
  guards: Surface['guards'];
  sends: Send[];
  edges: Edge[];
} {
  // A wrapper that is handed its handler also reports the entry without one.
  const rank = ({ handler, isAuxiliary, needsMatch }: EntryFinding): number =>
    handler ? Number(isAuxiliary === true || needsMatch === true) : 2;
  const sent = withoutNeedlessGuesses(findingsOf<SendFinding>(input, 'send'));
  const handled = withoutNeedlessGuesses(findingsOf<EntryFinding>(input, 'entry'));
  const sentTo = new Set(sent.map(({ entry, name }) => `${entry} ${name}`));
  const counts = ({ entry, name, needsMatch }: EntryFinding): boolean => !needsMatch || sentTo.has(`${entry} ${name}`);
  const all = withoutLessInformed(handled.filter(counts)).sort(
    (a, b) => rank(a) - rank(b) || compareLocations(a.at, b.at),
  );
  const byId = new Map<NodeId, EntryFinding[]>();
  for (const finding of all) addToList(byId, surfaceId(finding.entry, finding.at.repo, finding.name), finding);
  const globalGuards = findingsOf<GlobalGuardFinding>(input, 'global-guard');
  const joined = Array.from(byId, ([id, findings]) => joinEntry(id, findings, globalGuards));
  const { sends, edges } = matchSends(sent, joined);
  return {
    entries: joined.map(({ entry }) => entry).sort((a, b) => compareText(a.id, b.id)),
    guards: joined.map(({ entry, guards }) => [entry.id, guards]),
    sends,
    edges: [...joined.flatMap(handlerEdges), ...edges],
  };
}

/** A wrapper that was followed to its library is also guessed at by its name. */
function withoutNeedlessGuesses<T extends SendFinding | EntryFinding>(findings: readonly T[]): T[] {
  const placeOf = ({ entry, name, at }: T): string => `${entry} ${name} ${lineKeyOf(at)}`;
  const followed = new Set(findings.filter(({ needsMatch }) => !needsMatch).map(placeOf));
  return findings.filter((it) => !it.needsMatch || !followed.has(placeOf(it)));
}

function joinEntry(id: NodeId, findings: EntryFinding[], globalGuards: GlobalGuardFinding[]): Joined {
  const [first] = findings as [EntryFinding];
  const { entry: kind, name, framework, at, handler, isGuess } = first;
  const handling = handler ? findings.filter((it) => it.handler) : findings;
  // A form's action is requested under the path of its page.
  const requested = { at, pattern: name.replace(/\?\/.*/, ''), method: kind === 'screen' ? 'GET' : 'POST' };
  const ofEach = handling.map((it) =>
    guardsThatPick([...globalGuardsOf(it, name, globalGuards), ...it.guards], requested),
  );
  // The parts of a screen run together. Elsewhere, one handler without a guard leaves the entry open.
  const isOpen = !NODE_KINDS[kind].isClient && ofEach.some((guards) => guards.length === 0);
  const guards = isOpen ? [] : withoutRepeats(ofEach.flat());
  const aliases = findings.find((it) => it.aliases)?.aliases;
  const certainty = isGuess ? 'inferred' : 'static';
  const entry: Entry = { id, kind, name, ...at, framework, handler, guards: guardNames(guards), aliases, certainty };
  return { entry, guards, findings };
}

function handlerEdges({ entry, findings }: Joined): Edge[] {
  const edges = findings.flatMap(({ handler: to, at, isGuess }): Edge[] =>
    to ? [{ kind: 'handles', from: entry.id, to, ...at, certainty: isGuess ? 'inferred' : 'static' }] : [],
  );
  const around = findings.flatMap(({ runs = [], at }) =>
    runs.map((to): Edge => ({ kind: 'middleware', from: entry.id, to, ...at, certainty: 'static' })),
  );
  return [...new Map([...around, ...edges].map((edge) => [edge.to, edge])).values()];
}

function matchSends(findings: SendFinding[], joined: Joined[]): { sends: Send[]; edges: Edge[] } {
  const byName = new Map<string, Joined[]>();
  for (const it of joined) addToList(byName, `${it.entry.kind} ${it.entry.name}`, it);
  const wildcards = joined.flatMap(wildcardOf);
  const sends = new Map<string, Send>();
  const edges = new Map<string, Edge>();
  for (const { entry: kind, name, at, channel, isGuess, needsMatch } of findings) {
    const mayHear = (it: EntryFinding): boolean => !channel || !it.channel || it.channel === channel;
    const byWildcard = kind === 'event' && !needsMatch ? wildcards.filter(({ covers }) => covers.test(name)) : [];
    const named = new Set([...(byName.get(`${kind} ${name}`) ?? []), ...byWildcard.map(({ listener }) => listener)]);
    const reached = [...named].filter((it) => it.findings.some(mayHear));
    if (needsMatch && reached.length === 0) continue;
    const site = `${at.repo}:${at.path}:${at.line}`;
    sends.set(`${site} ${kind} ${name}`, { ...at, kind, name, entries: reached.map(({ entry }) => entry.id) });
    for (const { entry, findings: handlers } of reached) {
      // Another repository may as well use the same name for a queue of its own.
      const isRival = entry.repo !== at.repo && reached.some((it) => it.entry.repo === at.repo);
      const isSure = !isGuess && !isRival && entry.name === name && handlers.every((it) => it.channel === channel);
      edges.set(`${site} ${entry.id}`, {
        kind: 'sends',
        ...at,
        to: entry.id,
        certainty: isSure ? 'static' : 'inferred',
      });
    }
  }
  return { sends: [...sends.values()].sort(compareLocations), edges: [...edges.values()] };
}

/** `order.*` hears one more word, and `order.**` any number, if its bus is set up for that. */
function wildcardOf(listener: Joined): { listener: Joined; covers: RegExp }[] {
  const { kind, name } = listener.entry;
  const words = name.split('.');
  if (kind !== 'event' || !words.some((it) => it === '*' || it === '**')) return [];
  const parts = words.map((it) => (it === '*' ? '[^.]+' : it === '**' ? '.+' : escapePattern(it)));
  return [{ listener, covers: new RegExp(`^${parts.join('\\.')}$`) }];
}
