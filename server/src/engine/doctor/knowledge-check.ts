import { currentKnowledge } from '../../knowledge/current';
import { count } from '../../text/plural';
import type { CheckContext, Diagnosis } from './check';

/** It judges by the stored index: whether that is behind is another check's diagnosis. */
export async function checkKnowledge({ session, state }: CheckContext): Promise<Diagnosis | undefined> {
  const index = state && (await session.storedIndex().catch(() => undefined));
  if (!index) return undefined;
  const { entries, decisions, problems } = await currentKnowledge({ project: session.project, state, index });
  const stale = (records: { status: string }[]): number => records.filter(({ status }) => status === 'STALE').length;
  const findings = [
    stale(entries) &&
      `Stale knowledge: ${count(stale(entries), 'entry')}. See "ai-context knowledge list --status STALE", then confirm, edit or retire each.`,
    stale(decisions) &&
      `Stale decisions: ${stale(decisions)}. See "ai-context decision list", then confirm or supersede each.`,
    ...problems.map(({ message }) => message),
  ].filter(Boolean);
  return findings.length
    ? { status: 'warn', message: findings.join(' ') }
    : { status: 'ok', message: 'No knowledge is stale.' };
}
