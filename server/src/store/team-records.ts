import { join, resolve } from 'node:path';
import { UserError } from '../model/errors';
import type { Project, StateLocation } from '../model/project';
import { pathWithin, realPath, statIfPresent } from '../platform/files';
import { type RecordKind, type RecordProblem, RecordStore } from './records';

export interface TeamRecord<T> {
  record: T;
  source: 'private' | 'shared' | 'external';
  path: string;
}

/** A kind of record, whose `dir` is a name such as `knowledge` below each of the folders that may hold some. */
export type TeamKind = Omit<RecordKind, 'inProject'>;

interface SourceStore<T extends { id: string }> {
  source: TeamRecord<T>['source'];
  dir: string;
  store: RecordStore<T>;
}

/** The user's own records, those of the `share:` folder and those of other projects, as one list. */
export class TeamRecords<T extends { id: string }> {
  private readonly stores: SourceStore<T>[];

  /** Without a state, only the folders in repositories are read. */
  constructor(
    private readonly project: Project,
    state: StateLocation | undefined,
    kind: TeamKind,
  ) {
    const storeOf = (source: SourceStore<T>['source'], folder: string): SourceStore<T> => {
      const dir = join(resolve(project.root, folder), kind.dir);
      return { source, dir, store: new RecordStore({ ...kind, dir, inProject: source !== 'private' }) };
    };
    const { share, shareFrom } = project.config;
    this.stores = [
      ...(share === undefined ? [] : [storeOf('shared', share)]),
      ...(state ? [storeOf('private', state.recordsDir)] : []),
      ...shareFrom.map((folder) => storeOf('external', folder)),
    ];
  }

  /** Where a new record goes. */
  get defaultSource(): 'private' | 'shared' {
    return this.project.config.share === undefined ? 'private' : 'shared';
  }

  /** Of two with one id, the team's hides the private one, and that another project's. */
  list(): { records: TeamRecord<T>[]; problems: RecordProblem[] } {
    const found = new Map<string, TeamRecord<T>>();
    const problems: RecordProblem[] = this.missingFolders().map((path) => ({
      path,
      message: `The folder ${path} does not exist. Mend \`share_from\` in ai-context.yaml.`,
    }));
    for (const { source, store } of this.stores) {
      const listed = store.list();
      problems.push(...listed.problems);
      for (const { record, path } of listed.records)
        if (!found.has(record.id)) found.set(record.id, { record, source, path });
    }
    return { records: [...found.values()], problems };
  }

  get(id: string): TeamRecord<T> | undefined {
    for (const { source, store } of this.stores) {
      const file = store.get(id);
      if (file) return { record: file.record, source, path: file.path };
    }
    return undefined;
  }

  /** The caller holds the lock on the records folder. */
  put(record: T, source: TeamRecord<T>['source'], options: { folder?: string; durable?: boolean } = {}): string {
    const own = this.stores.find((it) => it.source === source);
    if (!own || source === 'external') {
      throw new UserError('refused', `${record.id} belongs to another project.`, 'Change it there.');
    }
    if (source === 'shared') this.refuseOutside(join(own.dir, options.folder ?? ''));
    return own.store.put(record, options.folder, options).path;
  }

  stamp(): string {
    return [...this.stores.map(({ store }) => store.stamp()), ...this.missingFolders()].join('\0');
  }

  private missingFolders(): string[] {
    const { root, config } = this.project;
    return config.shareFrom
      .map((folder) => resolve(root, folder))
      .filter((path) => !statIfPresent(path)?.isDirectory());
  }

  /** A link that came with a repository must not steer a write out of it. */
  private refuseOutside(folder: string): void {
    const real = realPath(folder);
    if ([this.project, ...this.project.repositories].some(({ root }) => pathWithin(root, real) !== undefined)) return;
    throw new UserError('refused', `${folder} leads out of the project.`, 'Let `share:` name a folder inside it.');
  }
}
