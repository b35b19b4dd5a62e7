import fs from 'node:fs';
import { messageOf } from '../../model/errors';
import type { Project } from '../../model/project';
import { writeFileAtomic } from '../../platform/atomic-file';
import { isWritable } from '../../platform/files';
import { newFileText, withBlock, withoutBlock } from './block-edit';
import type { InstructionFile } from './instruction-file';
import { placeBlock } from './placement';

/** Only `init` adds a block, so one that the user deleted stays deleted through every `refresh`. */
export type InstructionMode = 'init' | 'refresh' | 'remove';

/** Plain JSON, as an editor's client does its own writing. */
export interface InstructionChange {
  /** Absolute, with links followed: writing here leaves them links. */
  path: string;
  /** For messages. */
  name: string;
  action: 'create' | 'update' | 'delete';
  /** The whole file in base64. Write `after` only if the file still is `before`. */
  before?: string;
  after?: string;
}

export interface InstructionProblem {
  name: string;
  /** Names the file, the cause and the remedy. */
  message: string;
}

export interface InstructionPlan {
  changes: InstructionChange[];
  problems: InstructionProblem[];
}

export interface InstructionStatus {
  /** Names of files, by the state of their block. */
  current: string[];
  outdated: string[];
  missing: string[];
  problems: InstructionProblem[];
}

/** What would change, byte for byte. It writes nothing. */
export function planInstructions(project: Project, { mode }: { mode: InstructionMode }): InstructionPlan {
  const plan: InstructionPlan = { changes: [], problems: [] };
  for (const file of placeBlock(project)) {
    const problem = problemWith(file);
    // A file that may not be touched matters only when a block is to be added.
    if (problem && (mode === 'init' || file.content)) plan.problems.push(problem);
    const change = problem ? undefined : changeFor(file, mode);
    if (!change) continue;
    if (change.action === 'create' || isWritable(file.path)) plan.changes.push(change);
    else plan.problems.push({ name: file.name, message: `${file.name} is read-only. Make it writable and try again.` });
  }
  return plan;
}

/** Returns what was really changed. A file that cannot be written, or was edited since the plan, becomes a problem. */
export function applyInstructions(plan: InstructionPlan): InstructionPlan {
  const done: InstructionPlan = { changes: [], problems: [...plan.problems] };
  for (const change of plan.changes) {
    const { path, name, before, after } = change;
    try {
      const now = fs.existsSync(path) ? fs.readFileSync(path, 'base64') : undefined;
      if (now === after) continue;
      if (now !== before) throw new Error(`${name} changed meanwhile and was left alone. Try again.`);
      if (after === undefined) fs.unlinkSync(path);
      else writeFileAtomic(path, Buffer.from(after, 'base64'), { inProject: true, durable: true });
      done.changes.push(change);
    } catch (error) {
      done.problems.push({ name, message: messageOf(error) });
    }
  }
  return done;
}

export function instructionStatus(project: Project): InstructionStatus {
  const status: InstructionStatus = { current: [], outdated: [], missing: [], problems: [] };
  for (const file of placeBlock(project)) {
    const problem = problemWith(file);
    if (problem) status.problems.push(problem);
    else if (file.content?.place.state !== 'present') status.missing.push(file.name);
    else status[changeFor(file, 'refresh') ? 'outdated' : 'current'].push(file.name);
  }
  return status;
}

function changeFor({ path, name, content }: InstructionFile, mode: InstructionMode): InstructionChange | undefined {
  if (!content) {
    return mode === 'init'
      ? { path, name, action: 'create', after: Buffer.from(newFileText()).toString('base64') }
      : undefined;
  }
  const { bytes, raw, place } = content;
  if (place.state === 'broken' || (place.state === 'absent' && mode !== 'init')) return undefined;
  const text =
    mode === 'remove' && place.state === 'present' ? withoutBlock(raw.text, place) : withBlock(raw.text, place);
  if (text === raw.text) return undefined;
  const before = bytes.toString('base64');
  if (text === undefined) return { path, name, action: 'delete', before };
  return { path, name, action: 'update', before, after: raw.encode(text).toString('base64') };
}

function problemWith({ name, problem, content }: InstructionFile): InstructionProblem | undefined {
  if (problem)
    return { name, message: `${name} ${problem}, so it was left alone. Add the block there by hand if you want it.` };
  if (content?.place.state !== 'broken') return undefined;
  const { line, problem: cause } = content.place;
  return {
    name,
    message: `${name}:${line} has ${cause}, so it was left alone. Mend or delete the ai-context-engine markers.`,
  };
}
