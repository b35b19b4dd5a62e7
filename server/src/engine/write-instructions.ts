import { applyInstructions, type InstructionMode, planInstructions } from '../agents/instructions';
import type { CallOptions } from '../model/progress';
import { appendHistory } from '../store/history';
import type { Engine } from './engine';
import { type IndexReport, refreshIndex } from './index-report';

/** Writes the instruction block and then refreshes the index, which the other order would leave behind. */
export async function refreshWithInstructions(
  engine: Engine,
  mode: InstructionMode,
  options: { precise: boolean },
  call: CallOptions,
): Promise<IndexReport> {
  const state = await engine.state();
  const { changes, problems } = applyInstructions(planInstructions(engine.project, { mode }));
  const instructions = changes.map(({ name }) => name);
  if (instructions.length > 0) appendHistory(state, { event: 'instructions-written', files: instructions });
  const report = await refreshIndex(engine, options, call);
  return { ...report, instructions, warnings: [...report.warnings, ...problems.map(({ message }) => message)] };
}
