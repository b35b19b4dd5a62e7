import type { OutputOf } from '../../../server/src/engine/operations';
import type { ReviewOutcome } from '../../../server/src/hosts/lsp/protocol';
import type { Context } from '../context';
import { inEditorTerms } from '../editor-terms';
import { describePlace, shortPaths, uriOf } from '../locations';
import { REVIEW_BASE } from '../settings';
import { count } from '../text';
import { blindSpotSection } from './blind-spots';
import { WARNING } from './records';
import { section, type TreeNode, type View } from './tree';

type Review = OutputOf<'review'>;

const LOOKS = {
  error: { icon: 'error', colour: 'problemsErrorIcon.foreground' },
  warning: WARNING,
  note: { icon: 'info', colour: 'problemsInfoIcon.foreground' },
};
const CHANGE_ICONS = { added: 'diff-added', removed: 'diff-removed', changed: 'diff-modified' };

export function errorCount(outcome: ReviewOutcome | undefined): number {
  return outcome && 'review' in outcome
    ? outcome.review.items.filter(({ severity }) => severity === 'error').length
    : 0;
}

function findingNode({ server }: Context, finding: Review['items'][number]): TreeNode {
  const { severity, message, remedy, affected } = finding;
  const places = affected.map((place) => ({ label: describePlace(server, place), icon: 'go-to-file', place }));
  return {
    label: inEditorTerms(message),
    tooltip: inEditorTerms(`${message}\n${remedy}`),
    ...LOOKS[severity],
    place: finding,
    children: places.length > 0 ? () => places : undefined,
  };
}

function testNodes(context: Context, { tests, commands, runAll }: Review): TreeNode[] {
  const short = shortPaths(tests.map(({ path }) => path));
  const files = tests.map((test) => ({
    label: short.get(test.path) ?? test.path,
    tooltip: test.reasons.join('\n'),
    resource: { uri: uriOf(context.server, test), isFolder: false },
    place: test,
  }));
  const runs = commands.map((text) => ({
    label: 'Put the command in a terminal',
    description: text,
    icon: 'terminal',
    command: { title: 'Prepare', command: 'aiContext.prepareTests', arguments: [text] },
  }));
  return section('Tests to Run', 'beaker', [...runs, ...files], {
    description: runAll ? `all: ${runAll}` : String(tests.length),
    expanded: !runAll,
  });
}

/** The review that the server made when the user last paused. */
export const changesView: View = {
  id: 'aiContext.changes',
  roots(context) {
    const outcome = context.server.review;
    if (!outcome) return [{ label: 'Reviewing…', icon: 'loading~spin' }];
    if ('problem' in outcome) return [{ label: inEditorTerms(outcome.problem), icon: 'info' }];
    const { review } = outcome;
    if (review.files.length === 0 && review.items.length === 0) return [];
    const findings = review.items.map((finding) => findingNode(context, finding));
    const clear = review.complete ? 'Nothing is broken' : 'Nothing is broken that the index sees';
    const changes = review.changes.map(({ kind, name, change }) => ({
      label: name,
      description: `${kind} ${change}`,
      icon: CHANGE_ICONS[change],
    }));
    return [
      ...(findings.length > 0
        ? findings
        : [
            {
              label: clear,
              description: count(review.files.length, 'file'),
              icon: 'pass',
              colour: 'testing.iconPassed',
            },
          ]),
      ...section('What Changed', 'diff', changes, { expanded: true }),
      ...testNodes(context, review),
      ...blindSpotSection('May Be Incomplete', review.blindSpots),
    ];
  },
  badge({ server }) {
    const value = errorCount(server.review);
    return value > 0 ? { value, tooltip: count(value, 'error') } : undefined;
  },
  description: ({ extension }) => `against ${extension.workspaceState.get(REVIEW_BASE, 'HEAD')}`,
};
