import fs from 'node:fs';
import { dirname } from 'node:path';
import { ancestorsOf, isWritable, listIfPresent, pathWithin, realPath } from '../../platform/files';
import { decodeText } from '../../text/decode';
import { CLIENT_NAMES, type ClientName } from '../client-names';
import { applyInstructions, type InstructionPlan } from '../instructions';
import { CLIENTS } from './clients';
import { noteOriginal, type Original, originalOf, restoreOriginal } from './originals';
import { type Part, type Setup, Uneditable } from './part';
import { readSettingsFile, type SettingsFile } from './settings-file';

export interface ConnectionPlan extends InstructionPlan {
  /** By path, what to note for a later `disconnect` once that file is written. */
  originals: Map<string, Original | undefined>;
}

export interface PartStatus {
  part: Part;
  /** What our share starts; undefined if it is not there. */
  programs?: string[];
  problem?: string;
}

export function statusOf(root: string, client: ClientName): PartStatus[] {
  return CLIENTS[client].parts.map((part) => {
    try {
      const { bytes } = readSettingsFile(root, part.file);
      return { part, programs: bytes && part.programs(decodeText(bytes) ?? '') };
    } catch (error) {
      if (!(error instanceof Uneditable)) throw error;
      return { part, problem: `${part.file} ${error.message}` };
    }
  });
}

/** Those that have a server or hooks which no other client shares. */
export function connectedClients(root: string): ClientName[] {
  const isOwn = (part: Part): boolean =>
    part.kind !== 'skill' && CLIENT_NAMES.filter((it) => CLIENTS[it].parts.includes(part)).length === 1;
  return CLIENT_NAMES.filter((client) => statusOf(root, client).some(({ part, programs }) => programs && isOwn(part)));
}

export function planConnect(client: ClientName, setup: Setup): ConnectionPlan {
  return planEdits(setup.root, CLIENTS[client].parts, (file, parts) => {
    const text = parts.reduce((edited, part) => part.add(edited, setup), file.text);
    if (parts.some((part) => part.programs(file.text))) return { text };
    const left = withoutOurs(text, parts);
    const comesBack = !file.bytes || (left === file.text && left.trim() !== '');
    return { text, original: comesBack ? undefined : originalOf(file.text, left) };
  });
}

/** What another connected client also reads stays. */
export function planDisconnect(client: ClientName, root: string): ConnectionPlan {
  const placeOf = ({ file }: Part): string => realPath(`${root}/${file}`);
  const needed = connectedClients(root).flatMap((other) => (other === client ? [] : CLIENTS[other].parts.map(placeOf)));
  const parts = CLIENTS[client].parts.filter((part) => !needed.includes(placeOf(part)));
  return planEdits(root, parts, (file, own) => {
    const left = withoutOurs(file.text, own);
    if (left === file.text) return { text: left };
    return { text: restoreOriginal(file.path, left) ?? (left.trim() ? left : undefined), original: undefined };
  });
}

/** Returns what was really changed. Folders that held only our files go with them. */
export function applyConnection(root: string, plan: ConnectionPlan): InstructionPlan {
  const done = applyInstructions(plan);
  for (const { path } of done.changes) if (plan.originals.has(path)) noteOriginal(path, plan.originals.get(path));
  for (const { path } of done.changes.filter(({ action }) => action === 'delete')) {
    for (const folder of ancestorsOf(dirname(path))) {
      if (!pathWithin(root, folder) || listIfPresent(folder).length > 0) break;
      if (fs.existsSync(folder)) fs.rmdirSync(folder);
    }
  }
  return done;
}

/** Without a `text`, the file goes. With the key `original`, that is noted, or forgotten if it is undefined. */
type Edit = (file: SettingsFile, parts: Part[]) => { text: string | undefined; original?: Original | undefined };

function planEdits(root: string, parts: readonly Part[], edit: Edit): ConnectionPlan {
  const plan: ConnectionPlan = { changes: [], problems: [], originals: new Map() };
  for (const name of new Set(parts.map(({ file }) => file))) {
    try {
      const file = readSettingsFile(root, name);
      const edited = edit(
        file,
        parts.filter((it) => it.file === name),
      );
      if (edited.text === file.text) continue;
      if (file.bytes && !isWritable(file.path)) throw new Uneditable('is read-only');
      const after = edited.text === undefined ? undefined : file.encode(edited.text).toString('base64');
      const action = after === undefined ? 'delete' : file.bytes ? 'update' : 'create';
      plan.changes.push({ path: file.path, name, action, before: file.bytes?.toString('base64'), after });
      if ('original' in edited) plan.originals.set(file.path, edited.original);
    } catch (error) {
      if (!(error instanceof Uneditable)) throw error;
      plan.problems.push({ name, message: `${name} ${error.message}, so it was left alone. Mend it and try again.` });
    }
  }
  return plan;
}

function withoutOurs(text: string, parts: Part[]): string {
  return parts.reduce((edited, part) => part.remove(edited), text);
}
