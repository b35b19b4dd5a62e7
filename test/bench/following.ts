import * as fs from 'node:fs';
import { join } from 'node:path';
import { Engine } from '../../server/src/engine/engine';
import { git } from '../tools/sandbox';
import { copyOf, percent, scratch } from './tools';

const COMMITS = 150;
const LEAST_LINES = 4;

/**
 * Pins a claim to each function, replays history one commit at a time, and holds where the claims end against
 * `git blame`, which follows lines and knows nothing of symbols. A function whose lines are now mostly in one other
 * function has moved there.
 */
export async function benchmarkFollowing(folder: string) {
  const [first, ...later] = git(folder, 'rev-list', '--first-parent', `-${COMMITS}`, 'HEAD').split('\n').reverse();
  const root = copyOf(folder, first);
  const engine = await Engine.open(root, { longLived: true });
  await engine.run('init', { instructions: false });
  const functionsNow = async () => {
    const index = await engine.index();
    const symbols = index.files().flatMap(({ key, role }) => (role === 'source' ? index.symbolsIn(key) : []));
    return symbols.filter(({ kind }) => kind === 'function' || kind === 'method');
  };
  const claimed = (await functionsNow()).filter(({ line, endLine }) => endLine - line >= LEAST_LINES);
  const file = join(scratch, 'claims.jsonl');
  fs.writeFileSync(file, claimed.map(({ id }) => JSON.stringify({ claim: id, evidence: [id] })).join('\n'));
  await engine.run('knowledge.import', { file });
  const placesNow = async () =>
    new Map((await engine.run('knowledge.list', {})).items.map((it) => [it.claim, it.evidence[0]]));
  for (const commit of later) {
    git(root, 'reset', '--quiet', '--hard', commit);
    await placesNow();
  }

  const [places, functions] = [await placesNow(), await functionsNow()];
  const index = await engine.index();
  const gone = claimed.filter(({ id }) => !index.symbol(id));
  const heirs = heirsByBlame(root, first, gone, functions);
  const counts = { moved: heirs.size, right: 0, wrong: 0, unconfirmed: 0 };
  for (const { id } of gone) {
    const [heir, { node, state }] = [heirs.get(id), places.get(id)];
    const outcome = state === 'missing' ? heir && 'lost' : node === heir ? 'right' : heir ? 'wrong' : 'unconfirmed';
    if (outcome in counts) counts[outcome]++;
    if (outcome && outcome !== 'right') console.log(`${outcome}: ${id} is at ${node}; blame says ${heir}`);
  }
  return [
    { claims: claimed.length, 'left their place': gone.length, ...counts, share: percent(counts.right, counts.moved) },
  ];
}

function heirsByBlame(root: string, first: string, gone: any[], functions: any[]) {
  const votes = new Map<string, string[]>();
  for (const path of git(root, 'diff', '--name-only', '--no-renames', '--diff-filter=AM', first).split('\n')) {
    const own = functions.filter((it) => it.path === path);
    const blame =
      own.length > 0 ? git(root, 'blame', '-w', '-M', '-C', '--line-porcelain', `${first}..HEAD`, '--', path) : '';
    for (const [, commit, from, to, oldPath] of blame.matchAll(/^(\w{40}) (\d+) (\d+)[^]*?^filename (.*)$/gm)) {
      const holds = (line: string) => (it) => it.line <= Number(line) && Number(line) <= it.endLine;
      const old = commit === first && gone.filter((it) => it.path === oldPath).findLast(holds(from));
      const heir = own.findLast(holds(to));
      if (old && heir) votes.set(old.id, [...(votes.get(old.id) ?? []), heir.id]);
    }
  }
  const heirs = new Map<string, string>();
  for (const { id, line, endLine } of gone) {
    const all = votes.get(id) ?? [];
    const isHeir = (candidate) => {
      const lines = all.filter((it) => it === candidate.id).length;
      return lines * 2 > Math.max(endLine - line, candidate.endLine - candidate.line) + 1;
    };
    const heir = functions.filter((it) => all.includes(it.id)).find(isHeir);
    if (heir) heirs.set(id, heir.id);
  }
  return heirs;
}
