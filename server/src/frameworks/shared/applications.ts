import { folderOf } from '../../model/dependencies';
import type { Tracer } from '../api';

/** Whether the manifest in `home`, a folder that is empty or ends with `/`, declares a dependency. */
export function dependsOn({ evaluator }: Tracer, repo: string, home: string, dependency: string): boolean {
  return evaluator.codebase.source.packages.some(
    (it) =>
      it.repo === repo &&
      folderOf(it.path) === home.slice(0, -1) &&
      it.dependencies.some(({ name }) => name === dependency),
  );
}
