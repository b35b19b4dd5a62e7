import { AsyncLocalStorage } from 'node:async_hooks';
import fs from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../model/errors';
import { unlessAborted } from './abort';
import { makePrivateFolder, PRIVATE_FILE, removeQuietly, sweepTemporaries, temporaryPathFor } from './atomic-file';
import { errorCode, explainWriteError } from './file-errors';
import { listIfPresent, statIfPresent } from './files';
import { HEARTBEAT_MS, isAlive, newOwnerName, parseOwnerName } from './lock-owner';

export interface LockOptions {
  signal?: AbortSignal;
  /** How long to wait for another process; ten minutes unless given. */
  timeoutMs?: number;
}

/** An `abandoned` lock is reclaimed by the next writer. */
export type LockStatus = { state: 'free' } | { state: 'abandoned' } | { state: 'held'; pid: number };

interface Hold {
  path: string;
  /** Timers started under a lock inherit the hold, and may outlive it. */
  released: boolean;
}

const DEFAULT_TIMEOUT_MS = 10 * 60_000;
const holds = new AsyncLocalStorage<Hold[]>();
/** For each lock, settles when this process's last caller in line is done. */
const queues = new Map<string, Promise<unknown>>();

/**
 * Runs `work` while holding `dir/.lock`, against other processes and other callers in this one.
 * A call made from within `work` passes straight through.
 */
export async function withLock<T>(dir: string, work: () => Promise<T> | T, options: LockOptions = {}): Promise<T> {
  const path = resolve(dir, '.lock');
  const outer = holds.getStore()?.filter((hold) => !hold.released) ?? [];
  if (outer.some((hold) => hold.path === path)) return work();

  const ahead = queues.get(path);
  let leave = (): void => {};
  const queue = Promise.all([ahead, new Promise<void>((done) => (leave = done))]).then(() => {
    if (queues.get(path) === queue) queues.delete(path);
    // Tracking the call chain slows every promise in the process.
    if (queues.size === 0) holds.disable();
  });
  queues.set(path, queue);
  const hold: Hold = { path, released: false };
  try {
    if (ahead) await unlessAborted(ahead, options.signal).catch(() => Promise.reject(cancelled()));
    const release = await acquire(dir, path, options);
    try {
      return await holds.run([...outer, hold], work);
    } finally {
      hold.released = true;
      release();
    }
  } finally {
    leave();
  }
}

export function inspectLock(dir: string): LockStatus {
  const path = join(dir, '.lock');
  const names = listIfPresent(path);
  for (const name of names) {
    const pid = livePid(path, name);
    if (pid !== undefined) return { state: 'held', pid };
  }
  const isLeftOver = names.some((name) => statIfPresent(join(path, name))) || statIfPresent(path)?.isFile();
  return { state: isLeftOver ? 'abandoned' : 'free' };
}

async function acquire(dir: string, path: string, options: LockOptions): Promise<() => void> {
  const deadline = Date.now() + (options.timeoutMs ?? DEFAULT_TIMEOUT_MS);
  const name = newOwnerName();
  makePrivateFolder(dir);
  for (let attempt = 0; ; attempt++) {
    if (options.signal?.aborted) throw cancelled();
    if (tryTake(path, name)) return keepAlive(path, name);
    const status = inspectLock(dir);
    if (status.state !== 'held') reclaim(dir, path);
    if (attempt > 0 && Date.now() >= deadline) {
      const holder = status.state === 'held' ? `Process ${status.pid}` : 'Another process';
      throw new UserError('locked', `${holder} still holds ${path}.`, 'Let it finish, or end it, and try again.');
    }
    if (status.state === 'held' || attempt > 0) await sleep(Math.min(50, 2 + attempt * 2) * (0.5 + Math.random()));
  }
}

/** The folder is renamed into place with its owner's file inside, so a lock is never seen without its owner. */
function tryTake(path: string, name: string): boolean {
  const candidate = temporaryPathFor(path);
  let prepared = false;
  try {
    fs.mkdirSync(candidate, { mode: 0o700 });
    fs.writeFileSync(join(candidate, name), '', { mode: PRIVATE_FILE });
    prepared = true;
    fs.renameSync(candidate, path);
    return true;
  } catch (error) {
    removeQuietly(candidate);
    if (prepared && ['ENOTEMPTY', 'EEXIST', 'ENOTDIR', 'EPERM'].includes(errorCode(error) ?? '')) return false;
    throw explainWriteError(error, path);
  }
}

/** Returns the function that releases the lock. */
function keepAlive(path: string, name: string): () => void {
  const file = join(path, name);
  const heartbeat = setInterval(() => fs.utimes(file, new Date(), new Date(), () => {}), HEARTBEAT_MS).unref();
  return () => {
    clearInterval(heartbeat);
    removeQuietly(file);
    removeIfOwnerless(path);
  };
}

/** Deletes dead owners' files by name, never the folder whole: another waiter may have taken the lock meanwhile. */
function reclaim(dir: string, path: string): void {
  for (const name of listIfPresent(path)) if (livePid(path, name) === undefined) removeDead(path, name);
  removeIfOwnerless(path);
  sweepTemporaries(dir);
}

function removeDead(path: string, name: string): void {
  try {
    fs.rmSync(join(path, name), { force: true, recursive: true });
  } catch (error) {
    throw explainWriteError(error, path);
  }
}

function removeIfOwnerless(path: string): void {
  try {
    if (statIfPresent(path)?.isFile()) fs.unlinkSync(path);
    else fs.rmdirSync(path);
  } catch {
    // It is gone, or has its next owner already.
  }
}

function livePid(path: string, name: string): number | undefined {
  const owner = parseOwnerName(name);
  const stats = owner && statIfPresent(join(path, name));
  return owner && stats && isAlive(owner, stats.mtimeMs) ? owner.pid : undefined;
}

function cancelled(): UserError {
  return new UserError('cancelled', 'Cancelled while waiting for the lock.', 'Nothing was changed.');
}
