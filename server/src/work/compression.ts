import { folderOf } from '../model/dependencies';
import { fileKey, splitFileKey } from '../model/ids';
import type { Task } from '../model/work';
import { STEPS_AT_HAND } from './task-store';

const KEPT = { steps: 5, decisions: 8, files: 10, folders: 8 };

/** Shortens what a briefing says of the past, with no model. The log and the task's own lists lose nothing. */
export function compress({ log, decisions }: Task): void {
  log.compressed = {
    steps: Math.max(0, log.steps - KEPT.steps),
    decisions: Math.max(0, decisions.length - KEPT.decisions),
  };
  log.recent = log.recent.slice(-STEPS_AT_HAND);
  const files = Object.entries(log.files).sort(([, a], [, b]) => b.step - a.step);
  log.files = Object.fromEntries(files.slice(0, KEPT.files));
  let folders = [
    ...Object.entries(log.folders),
    ...files.slice(KEPT.files).map(([key]): [string, number] => [parentOf(key), 1]),
  ];
  // Deep folders merge into their parents until few are left.
  for (let depth = 6; depth >= 0; depth--) {
    const merged = new Map<string, number>();
    for (const [folder, amount] of folders)
      merged.set(cutTo(folder, depth), (merged.get(cutTo(folder, depth)) ?? 0) + amount);
    folders = [...merged];
    if (folders.length <= KEPT.folders) break;
  }
  log.folders = Object.fromEntries(folders);
}

function parentOf(key: string): string {
  const { repo, path } = splitFileKey(key);
  return fileKey(repo, folderOf(path));
}

function cutTo(folder: string, depth: number): string {
  const { repo, path } = splitFileKey(folder);
  return fileKey(repo, path.split('/').slice(0, depth).join('/'));
}
