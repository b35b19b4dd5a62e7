import { type Corpus, memoryFolder, outsideFolder, withCorpus } from '../../../memory/corpus';
import type { Destination, Tally } from '../../../memory/importer';
import { readMemoryFile } from '../../../memory/memory-file';
import type { OwnProject, SortOptions } from '../../../memory/sorting';
import { UserError } from '../../../model/errors';
import type { CallOptions } from '../../../model/progress';
import type { ProjectIndex } from '../../../model/project-index';
import { isHomeOrAbove } from '../../../project/locate';
import type { Session } from '../../session';

export const MEMORY_SETTINGS = 'settings.json';
const AUTOMATIC_EVERY_MS = 30_000;
const importedAt = new WeakMap<Session, number>();

export interface ImportReport extends Tally {
  projects: { project: string; added: number; folder: string }[];
}

/** An import needs no `init` first. But to sort all projects' logs, the user may stand in a folder that is none. */
async function ownProject(session: Session, options: SortOptions): Promise<OwnProject | undefined> {
  const { project } = session;
  let state = await session.findState();
  if (!state && options.allProjects && !project.repositories.some(({ isGit }) => isGit)) return undefined;
  if (!state && isHomeOrAbove(project.root)) {
    throw new UserError('usage', `${project.root} is no project.`, 'Run it in one, or import with --all-projects.');
  }
  state ??= await session.initialize();
  const { ProjectPlaces } = await import('../../../memory/places');
  const { Linker } = await import('../../../memory/links');
  const places = new ProjectPlaces(project);
  const linker = async (): Promise<InstanceType<typeof Linker>> =>
    new Linker(project, places, await session.index(options));
  return { project: state.projectId, folder: memoryFolder(state), linker, places };
}

export async function importMemory(
  session: Session,
  options: SortOptions,
  only?: Destination['logs'],
): Promise<ImportReport> {
  const { emptyTally, importLogs } = await import('../../../memory/importer');
  const { sortLogs } = await import('../../../memory/sorting');
  const own = await ownProject(session, options);
  const report: ImportReport = { ...emptyTally(), projects: [] };
  for (const destination of own && only ? [{ ...own, logs: only }] : await sortLogs(own, options, report)) {
    const before = report.added;
    await importLogs(destination, options, report);
    report.projects.push({ project: destination.project, added: report.added - before, folder: destination.folder });
  }
  return report;
}

/** Does nothing unless the user has turned automatic import on. */
export async function importAutomatically(session: Session, call: CallOptions): Promise<void> {
  const state = await session.findState();
  if (!state || performance.now() - (importedAt.get(session) ?? -Infinity) < AUTOMATIC_EVERY_MS) return;
  if (readMemoryFile(memoryFolder(state), MEMORY_SETTINGS).automatic !== true) return;
  importedAt.set(session, performance.now());
  await importMemory(session, { signal: call.signal, onProgress: call.onProgress, redactSecrets: true });
}

/** Runs `work` on the project's memory, or on that of conversations outside any repository, which has no code. */
export async function withMemory<T>(
  session: Session,
  { outside }: { outside?: boolean },
  call: CallOptions,
  work: (corpus: Corpus, index: () => Promise<ProjectIndex | undefined>) => T | Promise<T>,
): Promise<T> {
  if (!outside) await importAutomatically(session, call);
  let index: Promise<ProjectIndex | undefined> | undefined;
  const folder = outside ? outsideFolder() : memoryFolder(await session.state());
  return withCorpus(folder, (corpus) =>
    work(corpus, () => (index ??= outside ? Promise.resolve(undefined) : session.index(call))),
  );
}
