import { recordsJudgedAt } from '../../knowledge/current';
import type { EvidenceCheck } from '../../model/evidence';
import type { SymbolNode } from '../../model/graph';
import { keyOf, placeOnly } from '../../model/ids';
import type { Decision, KnowledgeEntry } from '../../model/knowledge';
import type { ReviewFinding } from '../../model/review';
import { type Change, type Rule } from '../change';
import type { Inspector } from '../inspector';

type Recorded = KnowledgeEntry | Decision;

async function recordsOf({ project, setting }: Change, { index }: Inspector): Promise<Recorded[]> {
  const { entries, decisions } = await recordsJudgedAt({ project, index, state: setting.state });
  return [...entries, ...decisions].filter(({ applies }) => applies);
}

function textOf(record: Recorded): string {
  return 'claim' in record ? record.claim : record.title;
}

/** `stale-knowledge` and `constraint`, which both judge the records. */
export const recordRules: Rule = async (change) => {
  const now = await recordsOf(change, change.after);
  const stale = now.filter(({ status }) => status === 'STALE');
  const old = stale.length > 0 ? await recordsOf(change, change.before) : [];
  const wasStale = (record: Recorded): boolean => old.some(({ id, status }) => id === record.id && status === 'STALE');
  const isConstraint = (record: Recorded): boolean =>
    'category' in record &&
    record.category === 'constraints' &&
    (record.status === 'ACTIVE' || record.status === 'STALE');
  return [
    ...stale.filter((it) => !wasStale(it)).flatMap((it) => staleFinding(change, it)),
    ...now.filter(isConstraint).flatMap((it) => constraintFinding(change, it)),
  ];
};

function staleFinding(change: Change, record: Recorded): ReviewFinding[] {
  const { id, evidence, reason = '' } = record;
  const place = evidence.find(({ stale }) => stale) ?? evidence[0];
  if (!place) return [];
  return [
    {
      rule: 'stale-knowledge',
      severity: 'warning',
      subject: id,
      ...(change.placeNow(place) ?? placeOnly(place)),
      message: `"${textOf(record)}" may no longer hold. ${reason}`.trim(),
      remedy: `Run ai-context knowledge diff ${id}, then confirm, edit or retire it.`,
      affected: [],
    },
  ];
}

function constraintFinding({ comparison }: Change, record: Recorded): ReviewFinding[] {
  const isTouched = (evidence: EvidenceCheck): boolean => {
    const inFile = comparison.files.some((it) => keyOf(it) === keyOf(evidence));
    if (evidence.kind === 'file' || evidence.state === 'missing') return inFile;
    const overlaps = (symbol: SymbolNode | undefined): boolean =>
      symbol !== undefined &&
      symbol.kind !== 'module' &&
      keyOf(symbol) === keyOf(evidence) &&
      symbol.line <= evidence.endLine &&
      symbol.endLine >= evidence.line;
    return (
      comparison.symbols.some(({ after }) => overlaps(after)) ||
      comparison.nodes.some(({ after }) => after && after.id === evidence.node)
    );
  };
  const [place] = record.evidence.filter(isTouched);
  if (!place) return [];
  const message = `The change touches ${place.target}, which is under a constraint: "${textOf(record)}"`;
  return [
    {
      rule: 'constraint',
      severity: 'warning',
      subject: record.id,
      ...placeOnly(place),
      message,
      remedy: 'Check that it is kept.',
      affected: [],
    },
  ];
}
