import { IndexedText } from '../../changes/indexed-text';
import { allBlindSpots } from '../../coverage/project-spots';
import { summaryOf } from '../../coverage/summary';
import type { Check } from './check';

/** Any application has a few unsettled calls. Only a whole framework or language that is missed is worth a warning. */
export const checkCoverage: Check = async ({ session }) => {
  const index = await session.storedIndex();
  if (!index) return undefined;
  const spots = allBlindSpots(new IndexedText(session.project, index));
  const summary = summaryOf(spots);
  if (!summary) return { status: 'ok', message: 'No blind spot is known.' };
  const isWide = spots.some(({ kind }) => kind === 'framework' || kind === 'language');
  return { status: isWide ? 'warn' : 'ok', message: `${summary} \`ai-context coverage\` gives places and remedies.` };
};
