import fs from 'node:fs';
import { dirname } from 'node:path';
import { ancestorsOf, listIfPresent, pathWithin, realPath } from '../../platform/files';
import { decodeText } from '../../text/decode';
import { CLIENT_NAMES, type ClientName } from '../client-names';
import { applyInstructions, type InstructionPlan, isWritable } from '../instructions';
import { CLIENTS } from './clients';
import { Uneditable } from './json-edit';
import type { Part, Setup } from './part';
import { readSettingsFile } from './settings-file';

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

export function planConnect(client: ClientName, setup: Setup): InstructionPlan {
  return planEdits(setup.root, CLIENTS[client].parts, (part, text) => part.add(text, setup));
}

/** What another connected client also reads stays. */
export function planDisconnect(client: ClientName, root: string): InstructionPlan {
  const placeOf = ({ file }: Part): string => realPath(`${root}/${file}`);
  const needed = connectedClients(root).flatMap((other) => (other === client ? [] : CLIENTS[other].parts.map(placeOf)));
  const parts = CLIENTS[client].parts.filter((part) => !needed.includes(placeOf(part)));
  return planEdits(root, parts, (part, text) => part.remove(text));
}

/** Returns what was really changed. Folders that held only our files go with them. */
export function applyConnection(root: string, plan: InstructionPlan): InstructionPlan {
  const done = applyInstructions(plan);
  for (const { path } of done.changes.filter(({ action }) => action === 'delete')) {
    for (const folder of ancestorsOf(dirname(path))) {
      if (!pathWithin(root, folder) || listIfPresent(folder).length > 0) break;
      if (fs.existsSync(folder)) fs.rmdirSync(folder);
    }
  }
  return done;
}

function planEdits(root: string, parts: readonly Part[], edit: (part: Part, text: string) => string): InstructionPlan {
  const plan: InstructionPlan = { changes: [], problems: [] };
  for (const name of new Set(parts.map(({ file }) => file))) {
    try {
      const file = readSettingsFile(root, name);
      const text = parts.filter((it) => it.file === name).reduce((edited, part) => edit(part, edited), file.text);
      if (text === file.text) continue;
      if (file.bytes && !isWritable(file.path)) throw new Uneditable('is read-only');
      const after = text.trim() ? file.encode(text).toString('base64') : undefined;
      const action = after === undefined ? 'delete' : file.bytes ? 'update' : 'create';
      plan.changes.push({ path: file.path, name, action, before: file.bytes?.toString('base64'), after });
    } catch (error) {
      if (!(error instanceof Uneditable)) throw error;
      plan.problems.push({ name, message: `${name} ${error.message}, so it was left alone. Mend it and try again.` });
    }
  }
  return plan;
}
