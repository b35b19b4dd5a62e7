import type { Target } from '../../graph/questions/target';
import { fileKey } from '../../model/ids';
import type { Repository } from '../../model/project';
import { runGit } from '../../platform/git';
import { gitFields } from '../../project/git-changes';
import { readProjectFile } from '../../project/read-file';
import { oneLine } from '../../text/shorten';
import type { Checkout } from '../checkout';
import { type Draft, givesReason } from './suggestion';

const COMMITS_READ = 1000;
const MAX_CANDIDATES = 40;
const MAX_FILES = 3;
/** A line that says less may stand anywhere. */
const LEAST_LINE = 12;
const TRAILER = /^(?:[\w-]+-by|refs?|closes|fixes|see|no ref|change-id)\b.*$|^This reverts commit.*$|https?:\/\/\S+/gim;

/** Reverts and fixes that say why, as far as the lines that they wrote are still there. */
export async function fromHistory(checkout: Checkout): Promise<Draft[]> {
  const drafts: Draft[] = [];
  for (const repository of checkout.project.repositories.filter(({ isGit }) => isGit)) {
    const options = [`-${COMMITS_READ}`, '--no-merges', '-z', '--format=%H%n%s%n%b', '--', '.'];
    // A repository without a commit has no history.
    const commits = (await gitFields(repository, 'log', options).catch(() => [])).flatMap(explained);
    for (const { hash, claim, isRevert } of commits.slice(0, MAX_CANDIDATES)) {
      const targets = await survivingSymbols(checkout, repository, hash, isRevert);
      drafts.push({
        claim,
        targets,
        from: 'history',
        source: `commit ${hash.slice(0, 9)}`,
        bonus: isRevert ? 1.5 : 0.5,
      });
    }
  }
  return drafts;
}

function explained(message: string): { hash: string; claim: string; isRevert: boolean }[] {
  const [hash = '', subject = '', ...rest] = message.split('\n');
  const reverted = /^revert:? +"?(.*?)"?(?: \(#\d+\))?$/i.exec(subject)?.[1];
  const paragraphs = rest
    .join('\n')
    .replace(TRAILER, '')
    .split(/\n\s*\n|\n(?=\s*[-*] )/)
    .map((it) => oneLine(it).replace(/^[-*] /, ''));
  const reason =
    paragraphs.find(givesReason) ??
    (reverted === undefined ? undefined : paragraphs.find((it) => it.length > LEAST_LINE));
  if (!reason || (reverted === undefined && !/\b(fix|prevent|avoid|stop|guard)/i.test(subject))) return [];
  const title = subject.replace(/^\w+(\([^)]*\))?!?: *| \(#\d+\)$|\.$/g, '');
  const claim = reverted === undefined ? `${title}: ${reason}` : `"${reverted}" was tried and reverted: ${reason}`;
  return [{ hash, claim, isRevert: reverted !== undefined }];
}

/** A revert may only take lines away, so there the lines around count too. */
async function survivingSymbols(
  { project, index }: Checkout,
  repository: Repository,
  hash: string,
  withContext: boolean,
): Promise<Target[]> {
  const options = ['--format=', '--no-renames', '--relative', '--no-prefix', `-U${Number(withContext)}`, hash, '--'];
  const patch = await runGit(repository.root, 'show', options).catch(() => '');
  const files = patch.split(/^diff --git /m).flatMap((part) => {
    const file = index.file(fileKey(repository.id, /^\+\+\+ ([^\t\n]+)/m.exec(part)?.[1] ?? ''));
    const written = part.match(/^[+ ](?!\+\+).*/gm)?.map((line) => line.slice(1).trim()) ?? [];
    return file?.role === 'source' ? { file, written: written.filter(({ length }) => length >= LEAST_LINE) } : [];
  });
  return (files.length > MAX_FILES ? [] : files).flatMap(({ file, written }) => {
    const lines =
      readProjectFile(project, file.repo, file.path)
        ?.split('\n')
        .map((line) => line.trim()) ?? [];
    const kept = written.filter((line) => lines.includes(line));
    const places =
      kept.length * 2 > written.length ? kept.filter((line) => lines.indexOf(line) === lines.lastIndexOf(line)) : [];
    const symbols = index.symbolsIn(file.key).filter(({ kind }) => kind !== 'module');
    const holders = places.flatMap((text) => {
      const line = lines.indexOf(text) + 1;
      return symbols.findLast((it) => it.line <= line && line <= it.endLine) ?? [];
    });
    return Array.from(new Set(holders), (symbol): Target => ({ kind: 'symbol', symbol }));
  });
}
