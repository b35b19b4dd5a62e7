import type { JudgedRecord } from '../../../server/src/model/knowledge';
import type { Context } from '../context';
import { inEditorTerms } from '../editor-terms';
import { describePlace } from '../locations';
import type { TreeNode } from './tree';

export const WARNING = { icon: 'warning', colour: 'problemsWarningIcon.foreground' };

/** The row of an entry or a decision. `description` and `icon` are for one that is active here. */
export function recordNode(record: JudgedRecord, label: string, description: string, icon: string): TreeNode {
  const { id, status, source, applies, reason, note, hints = [], evidence } = record;
  const isOurs = source === 'private' || source === 'shared';
  const place = evidence.find(({ stale }) => stale) ?? evidence[0];
  return {
    label,
    key: id,
    description: status === 'ACTIVE' ? (applies ? description : 'reference only') : status.toLowerCase(),
    tooltip: inEditorTerms([label, reason, note, ...hints].filter(Boolean).join('\n')),
    ...(status === 'STALE' ? WARNING : { icon: status === 'ACTIVE' ? (applies ? icon : 'git-branch') : 'archive' }),
    place: isElsewhere(record) ? undefined : place,
    contextValue: isOurs ? `${'claim' in record ? 'entry' : 'decision'}.${status.toLowerCase()}` : undefined,
  };
}

export function evidenceNodes({ server }: Context, record: JudgedRecord): TreeNode[] {
  return record.evidence.map((place) => ({
    label: describePlace(server, place),
    ...(place.stale ? WARNING : { icon: 'go-to-file' }),
    place: isElsewhere(record) ? undefined : place,
  }));
}

/** Its evidence lies in another project, and cannot be opened. */
function isElsewhere({ source, applies }: JudgedRecord): boolean {
  return source === 'external' && !applies;
}
