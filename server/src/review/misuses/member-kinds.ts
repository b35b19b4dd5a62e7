import { parentsOfChanged } from '../../changes/changed-nodes';
import { is } from '../../graph/evaluator/values';
import type { MemberFact } from '../../model/code-facts';
import { keyOf, type Location, locationOf, type NodeId } from '../../model/ids';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from '../references/lost-imports';
import { type Mention, mentionsIn } from '../references/mentions';

/** A way in which a member keeps its name, and must be used differently. */
interface Turn {
  applies(was: MemberFact, now: MemberFact): boolean;
  isMisused(mention: Mention): boolean;
  problem: string;
  remedy: string;
}

/** A decorator of the project's own may make a property of a method. */
const isPlainMethod = ({ kind, decorators = [] }: MemberFact): boolean => kind === 'method' && decorators.length === 0;

const TURNS: Turn[] = [
  {
    applies: (was, now) => was.kind === 'getter' && isPlainMethod(now),
    isMisused: ({ isCalled }) => !isCalled,
    problem: 'is now a method, but is still read as a property',
    remedy: 'Call it.',
  },
  {
    applies: (was, now) => isPlainMethod(was) && now.kind === 'getter',
    isMisused: ({ isCalled }) => isCalled,
    problem: 'is now a property, but is still called',
    remedy: 'Take the parentheses away.',
  },
  {
    applies: (was, now) => was.kind === 'method' && was.static === true && isPlainMethod(now) && !now.static,
    isMisused: ({ isCalled, holder }) => isCalled && is(holder, 'class'),
    problem: 'now needs an instance, but is still called on its class',
    remedy: 'Call it on an instance.',
  },
];

/** Unedited uses of a member that has turned from a property into a method, or the like. */
export async function misusedMembers(change: Change): Promise<LostUse[]> {
  const found: LostUse[] = [];
  for (const type of new Set(parentsOfChanged(change.comparison))) {
    const [were, are] = [change.before, change.after].map((state) => state.classOf(type)?.value.facts.members ?? []);
    for (const now of are ?? []) {
      const was = were?.find(({ name }) => name === now.name);
      const turn = was && TURNS.find((it) => it.applies(was, now));
      if (turn) found.push(...(await misusesOf(change, type, now, turn)));
    }
  }
  return found;
}

async function misusesOf(change: Change, type: NodeId, member: MemberFact, turn: Turn): Promise<LostUse[]> {
  const { before, after } = change;
  const { name, symbol: subject = name } = member;
  const id = `${type}.${name}`;
  const owner = after.index.symbol(type)?.name;
  const mayGiveFunction = member.kind === 'getter' && bodyOf(before, id) !== bodyOf(after, id);
  const doubt = mayGiveFunction ? 'it may give a function' : undefined;
  const places: Location[] = [];
  for (const key of new Set(before.graph.incoming(id).map((edge) => change.fileNow(keyOf(edge))))) {
    const mentions = await mentionsIn(after, key, new Set([name]));
    const misuses = mentions.filter((it) => it.declaredIn === owner && turn.isMisused(it));
    places.push(...misuses.map(({ line }) => locationOf(key, line)).filter((at) => change.isUnedited(at)));
  }
  return places.map((at) => ({ subject, problem: `${subject} ${turn.problem}.`, remedy: turn.remedy, at, doubt }));
}

/** What follows the name. */
function bodyOf(state: Inspector, id: NodeId): string | undefined {
  const symbol = state.index.symbol(id);
  const text = symbol && state.linesOf(symbol).join('\n');
  return text?.slice(text.indexOf(`${symbol?.name}(`));
}
