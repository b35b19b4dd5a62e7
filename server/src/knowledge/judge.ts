import type { Evidence, EvidenceCheck } from '../model/evidence';
import type { JudgedRecord, PinnedRecord } from '../model/knowledge';
import { realPath } from '../platform/files';
import { repositoryOf } from '../project/exclusions';
import type { TeamRecord } from '../store/team-records';
import { hashOf } from '../text/hash';
import { type Checkout, headsOf } from './checkout';
import { basisOf, checkEvidence, type Judgment } from './evidence/check';
import { lastPlace } from './evidence/verdict';

/** Earlier verdicts by piece of evidence, each with what it rested on. */
export type Verdicts = Record<string, Judgment & { basis?: string }>;

/** Works out records' status in one checkout, checking again only the evidence whose files changed. */
export class Judge {
  readonly verdicts: Verdicts = {};

  constructor(
    private readonly checkout: Checkout,
    private readonly earlier: Verdicts = {},
  ) {}

  async judge(stored: TeamRecord<PinnedRecord>): Promise<JudgedRecord> {
    const { record, source } = stored;
    const { id, origin, scope, checkedAt, supersedes, supersededBy, retired } = record;
    const own = source === 'external' ? this.adopt(stored) : record.evidence;
    const note = own
      ? await this.otherBranch(record, own)
      : 'Reference only: it is about another project, and is not checked here.';
    const isChecked = note === undefined && !retired && supersededBy === undefined;
    const evidence: EvidenceCheck[] = [];
    for (const piece of own ?? record.evidence) {
      const check = own
        ? await this.check(record, piece)
        : { kind: piece.kind, ...lastPlace(this.checkout.index, piece), state: 'unknown' as const, stale: false };
      evidence.push(isChecked ? check : { ...check, stale: false, hint: undefined });
    }
    const hints = evidence.flatMap(({ hint }) => hint ?? []);
    const changes = evidence.flatMap(({ stale, reason }, at) => {
      const commit = record.evidence[at]?.commit;
      return stale ? `${reason} since ${commit ? `commit ${commit.slice(0, 7)}` : 'it was checked'}.` : [];
    });
    const [status, reason] = retired
      ? (['RETIRED', retired.reason] as const)
      : supersededBy === undefined
        ? ([changes.length ? 'STALE' : 'ACTIVE', changes.join(' ') || undefined] as const)
        : (['SUPERSEDED', `Superseded by ${supersededBy}.`] as const);
    const commit = record.evidence[0]?.commit;
    return {
      id,
      status,
      reason,
      hints: hints.length ? hints : undefined,
      origin,
      scope,
      source,
      applies: note === undefined,
      note,
      commit,
      checkedAt,
      supersedes,
      supersededBy,
      evidence,
    };
  }

  private async check({ checkedAt }: PinnedRecord, evidence: Evidence): Promise<EvidenceCheck> {
    const { index } = this.checkout;
    const key = hashOf(JSON.stringify([checkedAt, { ...evidence, text: undefined }]));
    const earlier = this.earlier[key];
    if (earlier?.basis !== undefined && earlier.basis === basisOf(index, evidence, earlier.check)) {
      return (this.verdicts[key] = earlier).check;
    }
    const { check, trail } = await checkEvidence(this.checkout, evidence, earlier);
    this.verdicts[key] = { basis: basisOf(index, evidence, check), check, trail };
    return check;
  }

  /** Another project's evidence under our repositories' ids, if all of it lies in them. */
  private adopt({ record, path }: TeamRecord<PinnedRecord>): Evidence[] | undefined {
    const { project } = this.checkout;
    const home = repositoryOf(project, realPath(path))?.repository.id;
    const adopted = record.evidence.map((it) => ({ ...it, repo: it.repo === 'root' ? (home ?? '') : it.repo }));
    return adopted.every(({ repo }) => project.repositories.some(({ id }) => id === repo)) ? adopted : undefined;
  }

  private async otherBranch({ scope }: PinnedRecord, evidence: Evidence[]): Promise<string | undefined> {
    if (scope.branch === undefined) return undefined;
    const heads = headsOf(this.checkout);
    const branch = (heads.get(scope.repo ?? '') ?? heads.get(evidence[0]?.repo ?? ''))?.branch;
    const here = branch === undefined ? 'no branch is checked out' : `this is ${branch}`;
    if (scope.kind === 'BRANCH')
      return branch === scope.branch ? undefined : `Reference only: it holds on branch ${scope.branch}, and ${here}.`;
    return (await matchesBranch(scope.branch, branch))
      ? undefined
      : `Reference only: it holds for client ${scope.client}, on branches ${scope.branch}, and ${here}.`;
  }
}

async function matchesBranch(pattern: string, branch: string | undefined): Promise<boolean> {
  const { default: picomatch } = await import('picomatch');
  return branch !== undefined && picomatch.isMatch(branch, pattern, { bash: true, dot: true });
}
