import fs from 'node:fs';
import { hostname } from 'node:os';
import { hashOf } from '../text/hash';
import { errorCode } from './file-errors';

/** A lock's holder, as the name of the one file in the lock's folder tells it. */
export interface LockOwner {
  pid: number;
  /** When that process started, where the system says; it tells a reused pid from the holder. */
  started: string;
  /** The machine and its container: pids mean nothing beyond them. */
  host: string;
}

export const HEARTBEAT_MS = 10_000;
/** A holder on another machine, or on a system without /proc, is known only by its heartbeat, which long synchronous work can delay. */
const SILENT_TOO_LONG_MS = 5 * 60_000;
const UNKNOWN_START = '0';

let self: LockOwner | undefined;

function ownIdentity(): LockOwner {
  return (self ??= {
    pid: process.pid,
    started: processStatus(process.pid)?.started ?? UNKNOWN_START,
    host: hashOf(hostname() + pidNamespace()),
  });
}

/** Unique to one taking of a lock, so that deleting a dead owner's file can never hit a later owner's. */
export function newOwnerName(): string {
  const { pid, started, host } = ownIdentity();
  return `${pid}-${started}-${host}-${Math.random().toString(36).slice(2)}0`;
}

export function parseOwnerName(name: string): LockOwner | undefined {
  const [, pid, started, host] = /^([1-9]\d*)-(\d+)-([a-f0-9]+)-[a-z0-9]+$/.exec(name) ?? [];
  return pid && started && host ? { pid: Number(pid), started, host } : undefined;
}

export function isAlive(owner: LockOwner, heartbeatMs: number): boolean {
  const silence = Date.now() - heartbeatMs;
  if (owner.host !== ownIdentity().host) return silence < SILENT_TOO_LONG_MS;
  try {
    process.kill(owner.pid, 0);
  } catch (error) {
    if (errorCode(error) !== 'EPERM') return false;
  }
  const status = processStatus(owner.pid);
  if (status && owner.started !== UNKNOWN_START) return !status.isZombie && status.started === owner.started;
  // Nothing else tells the holder from a process that has got its pid.
  return silence < SILENT_TOO_LONG_MS;
}

function processStatus(pid: number): { started: string; isZombie: boolean } | undefined {
  try {
    const stat = fs.readFileSync(`/proc/${pid}/stat`, 'latin1');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return { started: fields[19] ?? UNKNOWN_START, isZombie: fields[0] === 'Z' };
  } catch {
    return undefined;
  }
}

function pidNamespace(): string {
  try {
    return fs.readlinkSync('/proc/self/ns/pid');
  } catch {
    return '';
  }
}
