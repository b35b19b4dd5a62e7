import { type ReviewFinding, SEVERITIES, type Severity } from '../../../model/review';
import type { Review } from '../../../review/report';
import { codeBlock, escapeMarkdown, inlineCode } from '../../../text/markdown';
import { count } from '../../../text/plural';
import { renderBlindSpots } from '../answers/blind-spots';
import { placeWriter } from '../answers/lists';

const MAX_CHANGES = 20;
const MAX_AFFECTED = 8;
/** Of one rule and severity. */
const MAX_FINDINGS = 15;
const MAX_TESTS = 10;
const MAX_COMMAND = 2000;
const TITLES: Record<Severity, string> = { error: 'Errors', warning: 'Warnings', note: 'Notes' };

export function renderReview(review: Review): string {
  if (review.files.length === 0 && review.items.length === 0)
    return ['Nothing changed.', ...renderBlindSpots(review)].join('\n');
  const { accepted } = review;
  return [
    headline(review),
    ...section(
      'Changes',
      limited(
        review.changes.map(({ change, kind, name }) => `- ${change} ${kind} ${inlineCode(name)}`),
        MAX_CHANGES,
      ),
    ),
    ...SEVERITIES.flatMap((severity) =>
      section(TITLES[severity], renderFindings(review.items.filter((it) => it.severity === severity))),
    ),
    ...section(
      'Accepted',
      accepted.map(({ rule, subject, why }) => `- ${rule} ${inlineCode(subject)}: ${escapeMarkdown(why)}`),
    ),
    ...renderTests(review),
    ...renderBlindSpots(review),
  ].join('\n');
}

export function headline({ files, items, complete }: Review): string {
  const counts = SEVERITIES.flatMap((severity) => {
    const total = items.filter((it) => it.severity === severity).length;
    return total > 0 ? count(total, severity) : [];
  });
  const clear = complete ? 'nothing found' : 'nothing found in what the index sees';
  return `${count(files.length, 'file')} changed: ${counts.join(', ') || clear}.`;
}

export function renderFindings(findings: readonly ReviewFinding[], namesRepositories = false): string[] {
  const place = placeWriter(
    findings.flatMap((it) => [it, ...it.affected]),
    namesRepositories,
  );
  const render = (finding: ReviewFinding): string => {
    const others = finding.affected.filter(({ path, line }) => path !== finding.path || line !== finding.line);
    const more = others.length > MAX_AFFECTED ? ` and ${others.length - MAX_AFFECTED} more` : '';
    const also = others.length > 0 ? ` Also at ${others.slice(0, MAX_AFFECTED).map(place).join(', ')}${more}.` : '';
    return `- ${place(finding)} ${finding.rule}: ${escapeMarkdown(finding.message)}${also}\n  ${escapeMarkdown(finding.remedy)}`;
  };
  const rules = [...new Set(findings.map(({ rule }) => rule))];
  return rules.flatMap((rule) => limited(findings.filter((it) => it.rule === rule).map(render), MAX_FINDINGS));
}

function renderTests({ tests, commands, runAll }: Review): string[] {
  if (runAll && tests.length > 0) return ['', `Run all tests. ${escapeMarkdown(runAll)}`];
  const place = placeWriter(tests);
  const script = commands.join('\n');
  const howToRun =
    script.length > MAX_COMMAND ? '`ai-context tests --diff` gives the command.' : codeBlock(script, 'sh');
  return section('Tests to run', [
    ...limited(
      tests.map((it) => `- ${place(it)}`),
      MAX_TESTS,
    ),
    ...(script ? ['', howToRun] : []),
  ]);
}

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? ['', `${title}:`, ...lines] : [];
}

function limited(lines: string[], most: number): string[] {
  return lines.length > most
    ? [...lines.slice(0, most), `- and ${lines.length - most} more; \`--json\` lists all`]
    : lines;
}
