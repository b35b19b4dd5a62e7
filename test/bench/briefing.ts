import { join } from 'node:path';
import { openProject } from '../../server/src/engine/library';
import { writeFiles } from '../tools/sandbox';
import { quantile, scratch } from './tools';

/** A briefing's size and time as a task's log grows. */
export async function benchmarkBriefing() {
  writeFiles(join(scratch, 'briefing'), { 'a.ts': 'export const a = 1;' });
  const project = await openProject(join(scratch, 'briefing'));
  await project.init({ instructions: false });
  await project.start({ goal: 'Log many steps' });
  const rows = [];
  let step = 0;
  for (const steps of [100, 1000, 10_000]) {
    for (; step < steps; step++)
      await project.taskLog({
        text: `Reworked case ${step} of the importer`,
        files: [`src/part${step % 50}/case${step}.ts`],
      });
    const times = [];
    for (let round = 0; round < 21; round++) {
      const started = performance.now();
      await project.briefing();
      times.push(performance.now() - started);
    }
    const { tokens, budget } = await project.briefing();
    rows.push({ steps, tokens, budget, 'median ms': quantile(times, 0.5).toFixed(1) });
  }
  return rows;
}
