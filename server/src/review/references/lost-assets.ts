import { posix } from 'node:path';
import type { FileChange } from '../../changes/compare';
import { languageOf, semanticsOf, templateNameOf } from '../../languages/file-kinds';
import { keyOf, type Location } from '../../model/ids';
import { escapePattern } from '../../text/patterns';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import { fateOfFile, type LostUse } from './lost-imports';

/** What lies in such a folder is served from the root of the site. */
const SERVED_PATH = /(?:^|\/)(?:public|static)(\/.+)$/;

/** Images, styles, data and a component's markup, which are named by their path in text that nothing checks. */
export function lostAssets(change: Change): LostUse[] {
  const removed = removedAssets(change);
  const { index } = change.after;
  const left = removed.length > 0 ? [...index.files(), ...index.skipped()] : [];
  const served = new Set(left.map(({ path }) => SERVED_PATH.exec(path)?.[1]));
  return removed.flatMap((asset) => {
    const fate = fateOfFile(change, asset);
    return placesNaming(change.after, asset, served).map((at) => ({
      subject: asset.path,
      problem: `${asset.path} ${fate}, but is still named by its path.`,
      remedy: 'Restore it, or change the path where it is used.',
      at,
      doubt: 'a build may make it',
    }));
  });
}

/** Code that is loaded by a path which is put together, as a worker's is: `join(__dirname, 'resize.js')`. */
export function lostWorkers(change: Change): LostUse[] {
  const { before, after } = change;
  const removed = change.files.filter((file) => file.change === 'removed');
  return removed.flatMap((file) => {
    const loaders = before.index.edgesTo(keyOf(file)).filter(({ certainty }) => certainty === 'inferred');
    const naming = new RegExp(
      String.raw`\b(__dirname|import\.meta)\b.*['"/]${escapePattern(posix.basename(file.path))}['"]`,
    );
    const unedited = [...new Set(loaders.map(keyOf))].filter((key) => !change.written.includes(key));
    return unedited
      .flatMap((key) => after.linesMatching(key, naming))
      .map((at) => ({
        subject: file.path,
        problem: `${file.path} ${fateOfFile(change, file)}, but is still loaded by its path.`,
        remedy: 'Restore it, or change the path where it is used.',
        at,
        doubt: 'a build may make it',
      }));
  });
}

function removedAssets({ after, files }: Change): FileChange[] {
  return files.filter((file) => {
    const language = languageOf(file.path);
    const isCode = semanticsOf(file.path) !== undefined && language !== 'html' && !SERVED_PATH.test(file.path);
    const isAsset = !isCode && language !== 'markdown' && !templateNameOf(file.path);
    // It may still be on disk, where git now ignores it.
    return file.change === 'removed' && isAsset && after.read(keyOf(file)) === undefined;
  });
}

function placesNaming(after: Inspector, asset: FileChange, served: ReadonlySet<string | undefined>): Location[] {
  const url = SERVED_PATH.exec(asset.path)?.[1];
  const isUrlLost = url !== undefined && !served.has(url);
  const inSources = asset.path.replace(/^(.*\/)?(src|app)\//, '');
  const absolute = [asset.path, `~/${inSources}`, `@/${inSources}`, ...(isUrlLost ? [url] : [])];
  const users = after.filesWith(posix.basename(asset.path)).filter(({ repo, role, path }) => {
    const isList = posix.basename(path).endsWith('ignore');
    return repo === asset.repo && role !== 'document' && role !== 'generated' && !isList;
  });
  return users.flatMap(({ key, path }) => {
    const relative = posix.relative(posix.dirname(`/${path}`), `/${asset.path}`);
    // A bare name may be any file's.
    const spellings = [`./${relative}`, relative, ...absolute].filter((it) => it.includes('/'));
    const naming = new RegExp(
      String.raw`['"\x60(\s=](${spellings.map(escapePattern).join('|')})(['"\x60)?#\s]|$)`,
      'm',
    );
    return after.linesMatching(key, naming);
  });
}
