import { join } from 'node:path';
import { UserError } from '../../model/errors';
import type { StateLocation } from '../../model/project';
import { writeFileAtomic } from '../../platform/atomic-file';
import { readTextIfPresent } from '../../platform/files';
import { withLock } from '../../platform/lock';
import { formatStateFile, hasTexts, parseJsonObject, refuseNewerFormat } from '../../platform/state-format';
import type { EmbeddingServer } from '../embeddings/client';
import type { FrameworkInfo } from '../sources/source';

export interface AllowedFramework extends FrameworkInfo {
  /** As the user gave it: a path, made absolute, or a git URL. */
  location: string;
  /** The file or folder that `hash` covers. */
  path: string;
  /** The module that is loaded. */
  entry: string;
  hash: string;
}

/** What the user has turned on for a project. It lies in their own state folder, where no repository can put it. */
export interface FrameworkSettings {
  allowed: AllowedFramework[];
  embeddings?: EmbeddingServer;
}

function fileOf({ recordsDir }: StateLocation): string {
  return join(recordsDir, 'context-frameworks.json');
}

export function readSettings(state: StateLocation): FrameworkSettings {
  const file = fileOf(state);
  const text = readTextIfPresent(file);
  if (text === undefined) return { allowed: [] };
  const stored = parseJsonObject(text);
  refuseNewerFormat(stored, file);
  const { allowed, embeddings } = stored ?? {};
  const isSound =
    Array.isArray(allowed) && allowed.every((it) => hasTexts(it, 'name', 'location', 'path', 'entry', 'hash'));
  if (!isSound || (embeddings !== undefined && !hasTexts(embeddings, 'url', 'model'))) {
    throw new UserError('state', `${file} is damaged.`, 'Mend it, or delete it and allow your frameworks again.');
  }
  return { allowed, embeddings } as unknown as FrameworkSettings;
}

export function changeSettings(
  state: StateLocation,
  change: (settings: FrameworkSettings) => FrameworkSettings,
): Promise<void> {
  return withLock(state.recordsDir, () => {
    writeFileAtomic(fileOf(state), formatStateFile(change(readSettings(state))), { durable: true });
  });
}
