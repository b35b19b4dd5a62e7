import type { FileKey } from '../../model/ids';
import type { PackageInfo, Project } from '../../model/project';

/** Sent to the child process once. */
export interface CheckRequest {
  project: Project;
  packages: readonly PackageInfo[];
  /** Every indexed file. */
  files: FileKey[];
  /** By file, the calls to settle, each as `LINE NAME`. */
  questions: [file: FileKey, calls: string[]][];
}

/** Sent back for each file as soon as it is done, so that a cap on time or memory loses only the rest. */
export interface CheckedFile {
  file: FileKey;
  /** A call without targets has its declaration outside the project. */
  calls: { call: string; targets: { file: FileKey; name: string; line: number }[] }[];
}
