import { fileAt } from '../changes/file-at';
import type { Evidence } from '../model/evidence';
import type { InitializedCheckout } from './checkout';
import { copyOf, redactedLines } from './evidence/capture';
import { findRecord, targetOf } from './revise';

export interface Difference {
  target: string;
  repo: string;
  path: string;
  stale: boolean;
  /** The commit that it was checked at. */
  commit?: string;
  /** Absent where neither the record nor git has the old code. */
  before?: string;
  /** Empty where it is gone. */
  after: string;
}

/** Each piece of a record's evidence as it was checked and as it is now, both redacted. */
export async function differencesOf(checkout: InitializedCheckout, id: string): Promise<Difference[]> {
  const { record, judged } = await findRecord(checkout, id);
  return Promise.all(
    judged.evidence.map(async (check, at) => {
      const { target, repo, path, stale } = check;
      const evidence = record.evidence[at]!;
      const now = targetOf(checkout.index, check);
      const before = evidence.text ?? (await committedCopy(checkout, { ...evidence, repo }));
      return { target, repo, path, stale, commit: evidence.commit, before, after: now ? copyOf(checkout, now) : '' };
    }),
  );
}

/** A shared record holds no code, so git is asked. */
async function committedCopy({ project }: InitializedCheckout, evidence: Evidence): Promise<string | undefined> {
  const { commit, path } = evidence;
  const repository = project.repositories.find(({ id }) => id === evidence.repo);
  if (!commit || !repository?.isGit) return undefined;
  // A shallow clone, or a branch that was squashed, lacks the commit.
  const file = await fileAt(project, repository, commit, path).catch(() => undefined);
  // Edits that were not yet committed may have shifted a symbol's lines.
  const place =
    evidence.kind === 'symbol'
      ? file?.symbols.find((it) => it.qualifiedName === evidence.symbol.qualifiedName)
      : evidence;
  return file && place && redactedLines(path, file.text, place.line, place.endLine);
}
