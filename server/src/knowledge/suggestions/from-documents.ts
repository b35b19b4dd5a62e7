import type { Checkout } from '../checkout';
import { authorityOf, isTeamDocument, passagesIn } from '../documents/passages';
import { type Draft, givesReason, statesRule } from './suggestion';

const MAX_DOCUMENTS = 200;

/** Passages that lay down a rule about the code that they name, or give a reason for it. */
export function fromDocuments(checkout: Checkout): Draft[] {
  const documents = checkout.index
    .files()
    .filter(isTeamDocument)
    .sort((a, b) => authorityOf(b.path) - authorityOf(a.path));
  const passages = documents.slice(0, MAX_DOCUMENTS).flatMap((document) => passagesIn(checkout, document));
  return passages.flatMap(({ text, subjects, path, line }): Draft[] => {
    const authority = authorityOf(path);
    // A manual's "you must" is addressed to the product's users.
    const isForDevelopers = authority > 0 || !/\byour?\b/i.test(text);
    const isWorthKeeping =
      isForDevelopers &&
      !text.startsWith('|') &&
      !text.endsWith(':') &&
      (statesRule(text) || (authority > 0 && givesReason(text)));
    return isWorthKeeping
      ? [{ claim: text, targets: subjects, from: 'document', source: `${path}:${line}`, bonus: authority / 2 }]
      : [];
  });
}
