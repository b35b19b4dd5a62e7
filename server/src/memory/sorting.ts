import { dirname, isAbsolute, join } from 'node:path';
import { messageOf } from '../model/errors';
import { MEMORY_AGENTS, type MemoryAgent } from '../model/memory';
import type { Project } from '../model/project';
import { ancestorsOf, pathWithin, realPath, statIfPresent } from '../platform/files';
import { findCheckout } from '../platform/git';
import { locateProject } from '../project/locate';
import { readRegistry, stateHome } from '../project/registry';
import { createState, findState } from '../store/location';
import { anchorOf } from '../store/project-identity';
import { memoryFolder, outsideFolder } from './corpus';
import type { Destination, ImportOptions, Tally } from './importer';
import { Linker } from './links';
import { conversationOf, FINDERS, type Log } from './logs/discover';
import { objectOf, stringOf } from './logs/log';
import { peekLog } from './logs/read-log';
import { stampOf } from './logs/records';
import { readMemoryFile, writeMemoryFile } from './memory-file';
import { ProjectPlaces } from './places';

const [PLACES, WORKTREES] = ['places.json', 'worktrees.json'];

/** Where a log's conversation took place. Without a folder, `stamp` says when that was last looked for. */
interface Placement {
  conversation: string;
  folder?: string;
  stamp?: string;
}

export interface SortOptions extends ImportOptions {
  agents?: MemoryAgent[];
  allProjects?: boolean;
}

export interface OwnProject extends Omit<Destination, 'logs'> {
  places: ProjectPlaces;
}

/** The logs on this machine, by the corpus that they belong in. */
export async function sortLogs(
  own: OwnProject | undefined,
  options: SortOptions,
  tally: Tally,
): Promise<Destination[]> {
  const known = [
    ...(own?.places.roots ?? []),
    ...[...readRegistry().values()].flatMap(({ repositories }) => repositories),
  ];
  const logs = [...new Set(options.agents?.length ? options.agents : MEMORY_AGENTS)].flatMap((it) =>
    FINDERS[it](known),
  );
  const placements = placeLogs(logs, options, tally);

  const folderOf = (log: Log): string | undefined => log.folder ?? placements[(log.beside ?? log).path]?.folder;
  const removed = removedWorktrees(logs.flatMap((log) => folderOf(log) ?? []));

  const destinations = new Map<string, Destination>(own && [[own.folder, { ...own, logs: [] }]]);
  const byFolder = new Map<string | undefined, Destination | undefined>();
  const destinationOf = async (folder: string | undefined): Promise<Destination | undefined> => {
    if (byFolder.has(folder)) return byFolder.get(folder);
    const place = removed.get(folder) ?? folder;
    const found =
      place && own?.places.holds(place) ? own : options.allProjects ? await elsewhere(place, tally) : undefined;
    if (found && !destinations.has(found.folder)) destinations.set(found.folder, { ...found, logs: [] });
    return byFolder.set(folder, found && destinations.get(found.folder)).get(folder);
  };
  for (const log of logs.filter(({ format }) => !format.isShared)) {
    const folder = folderOf(log);
    (await destinationOf(folder))?.logs.push({ ...log, folder, mainFolder: removed.get(folder) });
  }

  // A shared log names no folders. Its lines go where their session's own log went, even one since deleted.
  const shared = logs.filter(({ format }) => format.isShared);
  if (shared.length) {
    const sessions = new Map<string, Destination | undefined>();
    for (const it of Object.values(placements)) if (it) sessions.set(it.conversation, await destinationOf(it.folder));
    const unknown = await destinationOf(undefined);
    for (const destination of destinations.values()) {
      destination.logs.push(...shared);
      destination.takes = (id) => (sessions.has(id) ? sessions.get(id) : unknown) === destination;
    }
  }
  return [...destinations.values()].filter((it) => it.logs.length > 0);
}

/** Remembered for all projects together, so that no later run opens another project's log. */
function placeLogs(logs: Log[], options: ImportOptions, tally: Tally): Record<string, Placement | undefined> {
  const home = join(stateHome(), 'memory');
  const placements = objectOf(readMemoryFile(home, PLACES).logs) as Record<string, Placement | undefined>;
  let hasChanged = false;
  for (const log of logs) {
    const { path, format } = log;
    const earlier = options.fullRescan ? undefined : placements[path];
    const stats =
      log.folder || earlier?.folder || format.isReplayed || format.isShared ? undefined : statIfPresent(path);
    if (!stats || earlier?.stamp === stampOf(stats)) continue;
    try {
      const { conversation, folder } = peekLog(log, conversationOf(path));
      placements[path] = folder ? { conversation, folder } : { conversation, stamp: stampOf(stats) };
      hasChanged = true;
    } catch (error) {
      tally.problems.push(`${path} could not be read: ${messageOf(error)}`);
    }
  }
  if (hasChanged) writeMemoryFile(home, PLACES, { logs: placements });
  return placements;
}

/**
 * For each folder of a worktree that is gone, the same folder in the main checkout. It is noted while the worktree is
 * there, or its conversations would later pass for outside ones, and those that were forgotten would come back.
 */
function removedWorktrees(folders: string[]): Map<string | undefined, string> {
  const home = join(stateHome(), 'memory');
  const noted = objectOf(readMemoryFile(home, WORKTREES).folders);
  const before = JSON.stringify(noted);
  for (const folder of new Set(folders)) {
    if (!isAbsolute(folder) || !statIfPresent(folder)) continue;
    const { anchor, isMainCheckout } = anchorOf(realPath(folder));
    if (isMainCheckout) delete noted[folder];
    else noted[folder] = anchor;
  }
  if (JSON.stringify(noted) !== before) writeMemoryFile(home, WORKTREES, { folders: noted });
  return new Map(
    Object.entries(noted).flatMap(([folder, main]) =>
      statIfPresent(folder) ? [] : [[folder, stringOf(main) ?? folder]],
    ),
  );
}

async function elsewhere(folder: string | undefined, tally: Tally): Promise<Omit<Destination, 'logs'> | undefined> {
  const outside = { project: 'outside', folder: outsideFolder() };
  const existing = folder && isAbsolute(folder) && ancestorsOf(realPath(folder)).find((it) => statIfPresent(it));
  if (!existing || existing === dirname(existing)) return outside;
  const isRegistered = [...readRegistry().keys()].some((root) => pathWithin(root, existing) !== undefined);
  if (!isRegistered && !findCheckout(existing)) return outside;
  try {
    const project: Project = await locateProject(existing, { onConfigError: () => {} });
    const state = (await findState(project)) ?? (await createState(project));
    const linker = new Linker(project, new ProjectPlaces(project), undefined);
    return { project: state.projectId, folder: memoryFolder(state), linker: () => Promise.resolve(linker) };
  } catch (error) {
    tally.problems.push(`The conversations in ${folder} were left out: ${messageOf(error)}`);
    return undefined;
  }
}
