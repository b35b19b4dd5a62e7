import fs from 'node:fs';
import { dirname, join } from 'node:path';
import type { ZodType } from 'zod';
import { messageOf, UserError } from '../model/errors';
import { makePrivateFolder, renameOver, writeFileAtomic } from '../platform/atomic-file';
import { explainWriteError } from '../platform/file-errors';
import { listIfPresent, readTextIfPresent, statIfPresent } from '../platform/files';
import { formatStateFile, parseJsonObject, refuseNewerFormat } from '../platform/state-format';

export interface RecordKind {
  /** Absolute, such as `<recordsDir>/knowledge`. */
  dir: string;
  /** The subfolders that hold the records (`active`, `completed`); without any they lie in `dir` itself. */
  folders?: readonly string[];
  /** The folder lies in the user's repository, so its files get the usual permissions. */
  inProject?: boolean;
  /** What makes a file's content a usable record; people and merges edit these files. Other fields are kept as they are. */
  schema: ZodType;
}

export interface RecordFile<T> {
  record: T;
  /** One of the kind's folders, or empty. */
  folder: string;
  path: string;
}

/** A file that could not be read as a record. It is left as it is. */
export interface RecordProblem {
  path: string;
  message: string;
}

const ID = /^[A-Za-z0-9][\w.-]{0,119}$/;

/** One JSON file for each record, named by its id. Callers that write hold the lock on the records folder. */
export class RecordStore<T extends { id: string }> {
  private readonly folders: readonly string[];

  constructor(private readonly kind: RecordKind) {
    this.folders = kind.folders ?? [''];
  }

  /** Sorted by id. */
  list(): { records: RecordFile<T>[]; problems: RecordProblem[] } {
    const found = new Map<string, RecordFile<T>>();
    const problems: RecordProblem[] = [];
    for (const folder of this.folders) {
      for (const name of listIfPresent(join(this.kind.dir, folder))) {
        if (!name.endsWith('.json') || name.startsWith('.')) continue;
        const id = name.slice(0, -'.json'.length);
        try {
          // A record that is being moved may be gone from the folder that listed it.
          const file = this.read(folder, id) ?? this.get(id);
          const twin = found.get(id);
          if (twin && file && twin.path !== file.path && statIfPresent(twin.path)) {
            problems.push({ path: file.path, message: `${file.path} repeats ${twin.path}. Delete one of them.` });
          } else if (file) found.set(id, file);
        } catch (error) {
          problems.push({ path: this.pathOf(folder, id), message: messageOf(error) });
        }
      }
    }
    return { records: [...found.keys()].sort().map((id) => found.get(id)!), problems };
  }

  /** Throws if the record's file is damaged or of a newer format. */
  get(id: string): RecordFile<T> | undefined {
    if (!ID.test(id)) return undefined;
    for (const folder of this.folders) {
      const file = this.read(folder, id);
      if (file) return file;
    }
    return undefined;
  }

  /** Adds or replaces a record. Without `folder` it stays where it is, or goes into the first. */
  put(record: T, folder?: string, { durable = true }: { durable?: boolean } = {}): RecordFile<T> {
    if (!ID.test(record.id)) {
      throw new UserError('usage', `"${record.id}" cannot be a record's id.`, 'Use letters, digits, dots and dashes.');
    }
    const existing = this.get(record.id);
    const target = this.checked(folder ?? existing?.folder ?? this.folders[0] ?? '');
    // Written in place and then moved, so that a crash between the two leaves one record.
    const path = existing?.path ?? this.pathOf(target, record.id);
    writeFileAtomic(path, formatStateFile(record), { durable, inProject: this.kind.inProject });
    return existing ? this.move(record.id, target) : { record, folder: target, path };
  }

  move(id: string, folder: string): RecordFile<T> {
    const file = this.get(id);
    if (!file) throw new UserError('not-found', `There is no record ${id}.`, 'List the records to see their ids.');
    if (file.folder === folder) return file;
    const path = this.pathOf(this.checked(folder), id);
    if (statIfPresent(path)) throw new UserError('state', `${path} repeats ${file.path}.`, 'Delete one of them.');
    try {
      if (this.kind.inProject) fs.mkdirSync(dirname(path), { recursive: true });
      else makePrivateFolder(dirname(path));
      renameOver(file.path, path);
    } catch (error) {
      throw explainWriteError(error, path);
    }
    return { record: file.record, folder, path };
  }

  /** Changes when any record does, without reading one. */
  stamp(): string {
    return this.folders
      .flatMap((folder) => {
        const dir = join(this.kind.dir, folder);
        return listIfPresent(dir).map((name) => {
          const stats = statIfPresent(`${dir}/${name}`);
          return `${name} ${stats?.ino} ${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`;
        });
      })
      .join('\n');
  }

  private read(folder: string, id: string): RecordFile<T> | undefined {
    const path = this.pathOf(folder, id);
    const text = readTextIfPresent(path);
    const value = parseJsonObject(text);
    if (!value && !fs.existsSync(path)) return undefined;
    refuseNewerFormat(value, path);
    const remedy = 'Mend the file, or delete it.';
    if (!value && /^(<{7}|={7}|>{7})/m.test(text ?? '')) {
      throw new UserError('state', `${path} holds merge markers.`, 'Resolve the conflict.');
    }
    if (!value) throw new UserError('state', `${path} is not a JSON object.`, remedy);
    const { formatVersion: _, ...fields } = value;
    const issue = this.kind.schema.safeParse(fields).error?.issues[0];
    if (issue) throw new UserError('state', `${path} lacks fields of a record: see ${issue.path.join('.')}.`, remedy);
    const record = fields as T;
    if (record.id !== id) throw new UserError('state', `${path} is not named for its id, ${record.id}.`, remedy);
    return { record, folder, path };
  }

  private checked(folder: string): string {
    if (this.folders.includes(folder)) return folder;
    throw new UserError('usage', `"${folder}" is not known.`, `Use one of: ${this.folders.join(', ')}.`);
  }

  private pathOf(folder: string, id: string): string {
    return join(this.kind.dir, folder, `${id}.json`);
  }
}
