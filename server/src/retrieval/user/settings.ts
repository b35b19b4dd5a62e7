import { join } from 'node:path';
import * as z from 'zod';
import { UserError } from '../../model/errors';
import type { StateLocation } from '../../model/project';
import { writeFileAtomic } from '../../platform/atomic-file';
import { readTextIfPresent } from '../../platform/files';
import { withLock } from '../../platform/lock';
import { formatStateFile, parseJsonObject, refuseNewerFormat } from '../../platform/state-format';
import type { EmbeddingServer } from '../embeddings/client';
import type { SourceInfo } from '../sources/source';

export interface AllowedSource extends SourceInfo {
  /** As the user gave it: a path, made absolute, or a git URL. */
  location: string;
  /** The file or folder that `hash` covers. */
  path: string;
  /** The module that is loaded. */
  entry: string;
  hash: string;
}

/** What the user has turned on for a project. It lies in their own state folder, where no repository can put it. */
export interface SourceSettings {
  allowed: AllowedSource[];
  embeddings?: EmbeddingServer;
}

const text = z.string();
const settingsSchema = z.object({
  allowed: z.array(z.looseObject({ name: text, location: text, path: text, entry: text, hash: text })),
  embeddings: z.looseObject({ url: text, model: text }).optional(),
});

function fileOf({ recordsDir }: StateLocation): string {
  return join(recordsDir, 'context-frameworks.json');
}

export function readSettings(state: StateLocation): SourceSettings {
  const file = fileOf(state);
  const written = readTextIfPresent(file);
  if (written === undefined) return { allowed: [] };
  const stored = parseJsonObject(written);
  refuseNewerFormat(stored, file);
  const { data: settings } = settingsSchema.safeParse(stored);
  if (!settings) {
    throw new UserError('state', `${file} is damaged.`, 'Mend it, or delete it and allow your frameworks again.');
  }
  return settings as unknown as SourceSettings;
}

export function changeSettings(
  state: StateLocation,
  change: (settings: SourceSettings) => SourceSettings,
): Promise<void> {
  return withLock(state.recordsDir, () => {
    writeFileAtomic(fileOf(state), formatStateFile(change(readSettings(state))), { durable: true });
  });
}
