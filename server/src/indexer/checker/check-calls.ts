import { fork } from 'node:child_process';
import { dependsOn } from '../../model/dependencies';
import type { CheckedLinks, FileLinks, Link } from '../../graph/linker/file-links';
import { isPlainScript } from '../../languages/file-kinds';
import type { StoredDocument } from '../../model/document-store';
import { type FileKey, type NodeId, symbolId } from '../../model/ids';
import type { CallOptions } from '../../model/progress';
import type { Project } from '../../model/project';
import { entryPoint } from '../../platform/assets';
import { documentId, lookupKey } from '../../store/index-layout';
import type { IndexReader } from '../../store/index-reader';
import type { Indexer } from '../indexer';
import { throwIfCancelled } from '../pacing';
import type { CheckedFile, CheckRequest } from './messages';

export interface CheckReport {
  asked: number;
  settled: number;
  /** Why it did not finish. What it had found by then is kept. */
  problem?: string;
}

export interface CheckLimits {
  seconds: number;
  megabytes: number;
}

const LIMITS: CheckLimits = { seconds: 300, megabytes: 3072 };

/** Asks the type checker about the unresolved calls that may reach our code, and stores its edges as an overlay. */
export async function checkCalls(
  project: Project,
  indexer: Indexer,
  index: IndexReader,
  call: CallOptions,
  limits = LIMITS,
): Promise<CheckReport> {
  const { documents } = index;
  const revision = JSON.stringify(documents.meta?.revisions);
  const last = documents.get<{ revision: string; report: CheckReport }>(documentId.lastCheck);
  if (last?.revision === revision) return last.report;

  const questions = questionsOf(index);
  const request = { project, packages: index.packages(), files: index.files().map(({ key }) => key), questions };
  const { results, problem } = questions.length ? await runChecker(request, call, limits) : { results: [] };
  throwIfCancelled(call.signal);
  const report: CheckReport = {
    asked: questions.reduce((sum, [, calls]) => sum + calls.length, 0),
    settled: results.reduce((sum, { calls }) => sum + calls.length, 0),
    problem,
  };
  const put = results.filter(({ calls }) => calls.length > 0).map((result) => overlayOf(index, result));
  const kept = new Set(put.map(({ id }) => id));
  const remove = documents.reader
    .lookup(lookupKey.isChecked)
    .map(({ id }) => id)
    .filter((id) => !kept.has(id));
  put.push({ id: documentId.lastCheck, json: JSON.stringify({ revision, report }) });
  const amended = await indexer.amend(project, index, { put, remove });
  return amended
    ? report
    : { ...report, settled: 0, problem: 'The code changed while the type checker ran. Run it again.' };
}

function unresolvedIn(index: IndexReader, key: FileKey): FileLinks['unresolved'] {
  return index.documents.get<FileLinks>(documentId.links(key))?.unresolved ?? [];
}

function questionsOf(index: IndexReader): CheckRequest['questions'] {
  const declared = new Map<string, boolean>();
  const isDeclared = (name: string): boolean => {
    if (!declared.has(name)) declared.set(name, index.documents.reader.lookup(lookupKey.symbol(name)).length > 0);
    return declared.get(name) === true;
  };
  return index.files().flatMap(({ key }): CheckRequest['questions'] => {
    const unresolved = isPlainScript(key) ? unresolvedIn(index, key) : [];
    const calls = unresolved.filter(([name]) => isDeclared(name)).map(([name, , line]) => `${line} ${name}`);
    return calls.length ? [[key, [...new Set(calls)]]] : [];
  });
}

function runChecker(
  request: CheckRequest,
  { signal, onProgress }: CallOptions,
  limits: CheckLimits,
): Promise<{ results: CheckedFile[]; problem?: string }> {
  const { file, execArgv } = entryPoint('checker');
  const child = fork(file, {
    execArgv: [...execArgv, `--max-old-space-size=${limits.megabytes}`],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    timeout: limits.seconds * 1000,
    killSignal: 'SIGKILL',
    signal,
  });
  const results: CheckedFile[] = [];
  const total = request.questions.length;
  onProgress?.({ phase: 'check', done: 0, total });
  child.on('message', (result: CheckedFile) => {
    results.push(result);
    onProgress?.({ phase: 'check', done: results.length, total });
  });
  child.send(request);
  return new Promise((resolve) => {
    const finish = (): void => {
      const cause = child.killed
        ? `reached its limit of ${limits.seconds} seconds`
        : `failed, or needed more than ${limits.megabytes} MB,`;
      const problem = `The type checker ${cause} after ${results.length} of ${total} files. The other calls stay unresolved.`;
      resolve({ results, problem: results.length < total ? problem : undefined });
    };
    child.once('close', finish).on('error', finish);
  });
}

function overlayOf(index: IndexReader, { file, calls }: CheckedFile): StoredDocument {
  const unresolved = unresolvedIn(index, file);
  const links = new Map<string, Link>();
  const keys = new Set([lookupKey.isChecked]);
  for (const { call, targets } of calls) {
    const owners = new Map<NodeId, NodeId | undefined>();
    for (const { file: home, name, line } of targets) {
      const symbol = index.symbolsIn(home).findLast((it) => it.name === name && it.line <= line && line <= it.endLine);
      if (!symbol) continue;
      owners.set(symbol.id, symbol.parent && symbolId(home, symbol.parent));
      // An edit of the target's file links this one again, which drops the overlay.
      keys.add(lookupKey.target(symbol.id)).add(dependsOn.layout(home));
    }
    for (const [name, from, line] of unresolved) {
      if (`${line} ${name}` !== call) continue;
      for (const [to, owner] of owners) {
        const link: Link = ['calls', from, to, line, owners.size === 1 ? 'static' : 'inferred'];
        if (owner) link[5] = owner;
        links.set(`${line} ${from} ${to}`, link);
      }
    }
  }
  const overlay: CheckedLinks = {
    links: [...links.values()].sort((a, b) => a[3] - b[3]),
    settled: calls.map(({ call }) => call),
  };
  return { id: documentId.checked(file), json: JSON.stringify(overlay), keys: [...keys] };
}
