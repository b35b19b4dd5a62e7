import { join, posix } from 'node:path';
import type { IndexedText } from '../changes/indexed-text';
import { listedName } from '../frameworks/unread/packages';
import { isTestPath, semanticsOf } from '../languages/file-kinds';
import type { PackageInfo } from '../model/project';
import type { ProjectIndex } from '../model/project-index';
import { listIfPresent } from '../platform/files';
import { type BlindSpot, blindSpot } from './blind-spot';

const DATABASE_LIBRARY =
  /^(mongodb|mongoose|@prisma\/client|drizzle-orm|typeorm|sequelize|knex|kysely|pg|postgres|mysql2?|(better-)?sqlite3|(flask-)?sqlalchemy|sqlmodel|pymongo|motor|asyncpg)$/;
const BUILD_FOLDER = /^(dist|build|out)$/;
/** What a package holds beside its code. */
const LAUNCHER = /^(bin|scripts)\/|^[^/]+\.config\.\w+$/;

/** "No tables" is no answer for a project that depends on a database's library. */
export function unfoundTables(index: ProjectIndex): BlindSpot[] {
  if (index.surface().nodes.table.length > 0) return [];
  return ownPackages(index).flatMap(({ repo, path, dependencies }) =>
    dependencies
      .filter(({ name }) => DATABASE_LIBRARY.test(listedName(name)))
      .map(({ name, line }) => {
        const message = `${name} is a dependency, but no table was found. Read where it is imported, or commit the schema as SQL.`;
        return blindSpot('framework', name, { repo, path, line }, message);
      }),
  );
}

/** Packages whose code is all in a folder of build output, which is not indexed. */
export function builtOnlyPackages({ project, index }: IndexedText): BlindSpot[] {
  return ownPackages(index).flatMap(({ repo, path }) => {
    const folder = posix.join(posix.dirname(path), '/').replace(/^\.\//, '');
    const root = project.repositories.find(({ id }) => id === repo)?.root;
    const built = root && listIfPresent(join(root, folder)).find((name) => BUILD_FOLDER.test(name));
    if (!built || hasSource(index, repo, folder)) return [];
    const message = `This package has no source beside ${built}/, which is not indexed. Search its text, or check out the source.`;
    return blindSpot('file', folder + built, { repo, path, line: 1 }, message);
  });
}

function hasSource(index: ProjectIndex, repo: string, folder: string): boolean {
  return index
    .files()
    .some((it) => it.repo === repo && it.path.startsWith(folder) && isOwnCode(it.path.slice(folder.length)));
}

function isOwnCode(path: string): boolean {
  return semanticsOf(path) !== undefined && !LAUNCHER.test(path);
}

function ownPackages(index: ProjectIndex): PackageInfo[] {
  return index.packages().filter(({ path }) => !isTestPath(path));
}
