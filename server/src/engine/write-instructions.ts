import { applyInstructions, type InstructionMode, planInstructions } from '../agents/instructions';
import { appendHistory } from '../store/history';
import type { Engine } from './engine';
import type { IndexReport } from './index-report';

/** Writes the instruction block, and adds what came of it to a report. */
export async function writeInstructions(
  engine: Engine,
  mode: InstructionMode,
  report: IndexReport,
): Promise<IndexReport> {
  const { changes, problems } = applyInstructions(planInstructions(engine.project, { mode }));
  const instructions = changes.map(({ name }) => name);
  if (instructions.length > 0)
    appendHistory(await engine.state(), { event: 'instructions-written', files: instructions });
  return { ...report, instructions, warnings: [...report.warnings, ...problems.map(({ message }) => message)] };
}
