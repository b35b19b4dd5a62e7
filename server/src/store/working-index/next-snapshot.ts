import { join } from 'node:path';
import { makePrivateFolder, removeQuietly } from '../../platform/atomic-file';
import { explainWriteError } from '../../platform/file-errors';
import { newName } from './journal';
import { SnapshotWriter } from './snapshot-writer';
import { SNAPSHOT_SUFFIX } from './state-loader';

/** A snapshot file in the making. A failed write removes it, and every later write fails alike, whoever caught the first. */
export class NextSnapshot {
  readonly name = newName();
  private readonly path: string;
  private writer: SnapshotWriter | undefined;

  private failure: unknown;

  constructor(dir: string) {
    this.path = join(dir, this.name + SNAPSHOT_SUFFIX);
    makePrivateFolder(dir);
  }

  write<T>(step: (writer: SnapshotWriter) => T): T {
    if (this.failure) throw this.failure;
    try {
      return step((this.writer ??= new SnapshotWriter(this.path)));
    } catch (error) {
      this.abandon();
      throw (this.failure = explainWriteError(error, this.path));
    }
  }

  close(): void {
    const { writer } = this;
    this.writer = undefined;
    writer?.close();
  }

  abandon(): void {
    try {
      this.close();
    } finally {
      removeQuietly(this.path);
    }
  }
}
