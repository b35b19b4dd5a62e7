import { applyInstructions, type InstructionMode, planInstructions } from '../../../agents/instructions';
import type { CallOptions } from '../../../model/progress';
import { appendHistory } from '../../../store/history';
import type { Session } from '../../session';
import { type IndexReport, refreshIndex } from './report';

/** Writes the instruction block and then refreshes the index, which the other order would leave behind. */
export async function refreshWithInstructions(
  session: Session,
  mode: InstructionMode,
  options: { precise: boolean },
  call: CallOptions,
): Promise<IndexReport> {
  const state = await session.state();
  const { changes, problems } = applyInstructions(planInstructions(session.project, { mode }));
  const instructions = changes.map(({ name }) => name);
  if (instructions.length > 0) appendHistory(state, { event: 'instructions-written', files: instructions });
  const report = await refreshIndex(session, options, call);
  return { ...report, instructions, warnings: [...report.warnings, ...problems.map(({ message }) => message)] };
}
