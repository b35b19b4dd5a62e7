import { posix } from 'node:path';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from '../references/lost-imports';
import { editedTexts } from './edited-texts';

const FILE_NAME = /^(?:[.~@]*\/)*([\w/.@-]*\w\.[a-z]\w{1,7})$/i;
/** Tools look for such files in other projects than their own. */
const ANY_PROJECTS =
  /^(package|tsconfig|jsconfig|pyproject|readme|license|index|main|setup)\.|(^|[.-])(config|lock)\./i;
const WRITES = /write|save|out(put|file|dir)|dest|download|attachment|dump/i;

/** A line that named a file of the project now names one of the same type that is nowhere. */
export function unknownFiles(change: Change): LostUse[] {
  const { before, after } = change;
  return editedTexts(change).flatMap(({ old, now, at }) => {
    const [was, name] = [FILE_NAME.exec(old)?.[1], FILE_NAME.exec(now)?.[1]];
    if (!was || !name || posix.extname(was) !== posix.extname(name)) return [];
    if (ANY_PROJECTS.test(was) || WRITES.test(at.text)) return [];
    if (!pathsOf(before).some((it) => it.endsWith(`/${was}`))) return [];
    const paths = pathsOf(after);
    if (paths.some((it) => it.endsWith(`/${name}`)) || mayBeOfLibrary(paths, name)) return [];
    const problem = `There is no file ${name}, which is now named in place of ${was}.`;
    return { subject: name, problem, remedy: 'Add it, or correct the name.', at, doubt: 'a build may make it' };
  });
}

/** A library's templates and static files lie in a folder of its name, which the project does not have. */
function mayBeOfLibrary(paths: readonly string[], name: string): boolean {
  const [folder, ...rest] = name.split('/');
  return rest.length > 0 && !paths.some((path) => path.includes(`/${folder}/`));
}

function pathsOf({ index }: Inspector): string[] {
  return [...index.files(), ...index.skipped()].map(({ path }) => `/${path}`);
}
