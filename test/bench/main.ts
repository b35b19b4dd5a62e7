// npm run bench -- FOLDER... [--only NAME,NAME]
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { benchmarkAnswers } from './answers';
import { benchmarkBriefing } from './briefing';
import { benchmarkCalls } from './calls';
import { benchmarkFollowing } from './following';
import { benchmarkHooks } from './hooks';
import { benchmarkSaves, benchmarkScale } from './live';
import { benchmarkMemory } from './memory';
import { benchmarkReferences } from './references';
import { benchmarkRetrieval } from './retrieval';
import { benchmarkReview } from './review';
import { benchmarkSpeed } from './speed';
import { benchmarkStaleness } from './staleness';

const OF_A_CHECKOUT = {
  speed: benchmarkSpeed,
  hooks: benchmarkHooks,
  saves: benchmarkSaves,
  scale: benchmarkScale,
  calls: benchmarkCalls,
  references: benchmarkReferences,
  retrieval: async (folder: string) => [await benchmarkRetrieval(folder)],
  staleness: benchmarkStaleness,
  following: benchmarkFollowing,
  review: benchmarkReview,
  answers: benchmarkAnswers,
};
const ON_THEIR_OWN = { briefing: benchmarkBriefing, memory: () => [benchmarkMemory()] };

async function main() {
  const { values, positionals } = parseArgs({ options: { only: { type: 'string' } }, allowPositionals: true });
  const names = [...Object.keys(OF_A_CHECKOUT), ...Object.keys(ON_THEIR_OWN)];
  const wanted = values.only?.split(',') ?? names;
  if (wanted.some((name) => !names.includes(name) || (name in OF_A_CHECKOUT && positionals.length === 0))) {
    console.error(
      `Usage: npm run bench -- FOLDER... [--only NAME,NAME]\nEach folder is a git checkout. Names: ${names.join(', ')}`,
    );
    process.exit(2);
  }
  for (const name of wanted) {
    for (const folder of name in OF_A_CHECKOUT ? positionals : ['']) {
      console.log(`\n${name} ${folder}`);
      try {
        console.table(await (OF_A_CHECKOUT[name] ?? ON_THEIR_OWN[name])(resolve(process.env.INIT_CWD ?? '.', folder)));
      } catch (error) {
        console.error(`It failed: ${error.message}`);
        process.exitCode = 1;
      }
    }
  }
}

void main();
