import { isAbsolute } from 'node:path';
import type { IndexedFile } from '../model/graph';
import { fileKey, type FileKey, type NodeId } from '../model/ids';
import { repositoryOf } from '../project/exclusions';
import { hashOf } from '../text/hash';
import { compareText } from '../text/order';
import { shorten } from '../text/shorten';
import type { ContextNote } from './answer/answer';
import { roleWeigher } from './ranking/roles';
import type { Outcome } from './sources/ask-source';
import { type Hit, scoreOf, type Search } from './sources/source';

/** A file, with the evidence of every source added up. */
export interface RankedFile {
  file: IndexedFile;
  score: number;
  line?: number;
  exact: boolean;
  stale: boolean;
  nodes: NodeId[];
  reasons: string[];
  provenance: string[];
}

const MAX_NOTE_LENGTH = 400;
/** A source that adds less than this share of a file's score is not worth a reason. */
const WORTH_A_REASON = 0.12;

/** The indexed file that a finding points at. */
function fileOf({ project, index }: Search, { repo, path }: Hit): IndexedFile | undefined {
  if (path === undefined) return undefined;
  if (isAbsolute(path)) {
    const found = repositoryOf(project, path);
    return found && index.file(fileKey(found.repository.id, found.path));
  }
  if (repo !== undefined) return index.file(fileKey(repo, path));
  const clean = path.replaceAll('\\', '/').replace(/^\.\//, '');
  return project.repositories.map(({ id }) => index.file(fileKey(id, clean))).find(Boolean);
}

/** Sources are taken as independent witnesses, whichever they are. A file that the index lacks is never listed. */
export function fuseFiles(search: Search, outcomes: readonly Outcome[]): RankedFile[] {
  const evidence = new Map<FileKey, { file: IndexedFile; parts: { source: string; finding: Hit; score: number }[] }>();
  for (const { report, findings } of outcomes) {
    for (const finding of findings) {
      const file = finding.text === undefined ? fileOf(search, finding) : undefined;
      if (!file || !search.inScope(file.key)) continue;
      const { parts } = evidence.get(file.key) ?? evidence.set(file.key, { file, parts: [] }).get(file.key)!;
      // A source that repeats itself is no second witness.
      if (parts.at(-1)?.source !== report.name)
        parts.push({ source: report.name, finding, score: scoreOf(finding.confidence) });
    }
  }
  const weigh = roleWeigher(search.task.text);
  return [...evidence.values()]
    .map(({ file, parts }): RankedFile => {
      const total = parts.reduce((sum, { score }) => sum + score, 0);
      const telling = parts.filter(({ score, finding }) => finding.exact || score >= total * WORTH_A_REASON);
      return {
        file,
        score: total * weigh(file),
        line: parts.find(({ finding }) => finding.line)?.finding.line,
        exact: parts.some(({ finding }) => finding.exact),
        stale: parts.some(({ finding }) => finding.stale),
        nodes: parts.flatMap(({ finding }) => finding.nodes ?? []),
        reasons: (telling.length ? telling : parts).flatMap(({ finding }) => finding.reasons),
        provenance: parts.map(({ source }) => source),
      };
    })
    .sort((a, b) => b.score - a.score || compareText(a.file.key, b.file.key));
}

export function fuseNotes(search: Search, outcomes: readonly Outcome[]): ContextNote[] {
  const notes = new Map<string, ContextNote>();
  for (const { report, findings } of outcomes) {
    for (const finding of findings) {
      const { text, kind = 'note', line, reasons, confidence, stale = false } = finding;
      const file = text === undefined ? undefined : fileOf(search, finding);
      if (text === undefined || (file && !search.inScope(file.key))) continue;
      const id = finding.id ?? `${report.name}:${hashOf(text)}`;
      if (notes.has(id)) continue;
      notes.set(id, {
        id,
        kind,
        text: shorten(text, MAX_NOTE_LENGTH),
        repo: file?.repo ?? finding.repo,
        path: file?.path ?? finding.path,
        line,
        reasons,
        provenance: [report.name],
        confidence: Math.round(confidence * 100) / 100,
        stale,
      });
    }
  }
  return [...notes.values()].sort((a, b) => b.confidence - a.confidence);
}
