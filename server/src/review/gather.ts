import { addToList } from '../model/list-map';
import type { ReviewFinding } from '../model/review';
import { placesOf } from './change';

const MAX_ALIKE = 10;

/** One edit of shared middleware may warn of every entry behind it. Many warnings that differ only in their entry become one. */
export function withAlikeGathered(findings: readonly ReviewFinding[]): ReviewFinding[] {
  const groups = new Map<string | ReviewFinding, ReviewFinding[]>();
  for (const finding of findings) {
    const { rule, severity, subject, message } = finding;
    const isOfEntry = (rule === 'lost-guard' || rule === 'removed-entry') && message.startsWith(subject);
    addToList(groups, isOfEntry && severity !== 'error' ? message.slice(subject.length) : finding, finding);
  }
  return [...groups.values()].flatMap((alike) => {
    const [first] = alike;
    if (!first || alike.length <= MAX_ALIKE) return alike;
    const message = `${first.subject}, like ${alike.length - 1} more entries,${first.message.slice(first.subject.length)}`;
    return { ...first, message, affected: placesOf([...alike, ...alike.flatMap(({ affected }) => affected)]) };
  });
}
