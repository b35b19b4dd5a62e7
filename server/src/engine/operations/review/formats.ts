import type { Location } from '../../../model/ids';
import type { Project } from '../../../model/project';
import { REVIEW_RULES, SEVERITIES, type Severity } from '../../../model/review';
import type { Review } from '../../../review/report';
import { compareLocations } from '../../../text/order';
import { count } from '../../../text/plural';
import { pathFromCheckout, type SarifProblem, toSarif } from '../answers/sarif';
import { headline, renderReview } from './render';

/** GitHub shows this many annotations of each level for one step. */
const MAX_ANNOTATIONS = 10;
const ANNOTATION_LEVELS: Record<Severity, string> = { error: 'error', warning: 'warning', note: 'notice' };

export const FORMATS: Record<'markdown' | 'sarif' | 'github', (review: Review, project: Project) => string> = {
  // A word joiner keeps a decorator's or a package's name from notifying somebody.
  markdown: (review) =>
    `## Review of this change\n\n${renderReview(review).replace(/(`+)[^]*?\1|(?<!\w)@(?=\w)/g, (it) => (it === '@' ? '@&#8288;' : it))}`,
  sarif: (review, project) => JSON.stringify(toSarif(project, sarifResults(review), SARIF_RULES), undefined, 2),
  github: annotations,
};

const SARIF_RULES = { ...REVIEW_RULES, 'blind-spot': 'Something that the index does not see could hide a finding.' };

function sarifResults({ items, blindSpots }: Review): SarifProblem[] {
  return [
    ...items.map((it) => ({ ...it, message: `${it.message} ${it.remedy}` })),
    ...blindSpots.map((it): SarifProblem => ({ ...it, rule: 'blind-spot', severity: 'note' })),
  ];
}

function annotations(review: Review, project: Project): string {
  const escapeData = (text: string): string =>
    text.replaceAll('%', '%25').replaceAll('\r', '%0D').replaceAll('\n', '%0A');
  const escapeProperty = (text: string): string => escapeData(text).replaceAll(':', '%3A').replaceAll(',', '%2C');
  const lines = SEVERITIES.flatMap((severity) => {
    const findings = review.items.filter((it) => it.severity === severity);
    // Each finding's own place comes before any further one.
    const places = [
      ...findings.map((finding) => ({ finding, at: finding as Location })),
      ...findings.flatMap((finding) =>
        finding.affected.filter((at) => compareLocations(at, finding) !== 0).map((at) => ({ finding, at })),
      ),
    ];
    const shown = places.slice(0, MAX_ANNOTATIONS).map(({ finding: { rule, message, remedy }, at }) => {
      const properties = `file=${escapeProperty(pathFromCheckout(project, at))},line=${at.line},title=${rule}`;
      return `::${ANNOTATION_LEVELS[severity]} ${properties}::${escapeData(`${message} ${remedy}`)}`;
    });
    const rest = places.length - shown.length;
    return rest > 0 ? [...shown, `${count(rest, `more ${severity} place`)} had no room for an annotation.`] : shown;
  });
  const unseen = review.complete
    ? []
    : [`The review may be incomplete, for ${count(review.blindSpots.length, 'blind spot')}.`];
  return [...lines, headline(review), ...unseen].join('\n');
}
