import { messageOf, UserError } from '../../model/errors';
import type { Project, StateLocation } from '../../model/project';
import { sourceOfAllowed } from '../user/allowed';
import { readSettings } from '../user/settings';
import { accSource } from './acc';
import { codeIndex } from './code-index';
import { embeddingsSource } from './embeddings';
import { filesystem } from './filesystem';
import { git } from './git';
import { knowledge } from './knowledge';
import { memory } from './memory';
import type { Source } from './source';

/** The frameworks that every project has. One more is its own module and a place here. */
export const STANDARD_SOURCES: readonly Source[] = [codeIndex, filesystem, git, knowledge, memory];

export const BUILT_IN_NAMES = [...STANDARD_SOURCES.map(({ name }) => name), 'acc', 'embeddings'];

/** Those, and what is installed or turned on. Nothing is loaded or started. */
export function availableSources(project: Project, state: StateLocation | undefined): Source[] {
  const acc = accSource([project.root, ...project.repositories.map(({ root }) => root)]);
  return [...STANDARD_SOURCES, ...(acc ? [acc] : []), ...(state ? chosenByUser(state) : [])];
}

function chosenByUser(state: StateLocation): Source[] {
  try {
    const { allowed, embeddings } = readSettings(state);
    return [...(embeddings ? [embeddingsSource(embeddings)] : []), ...allowed.map(sourceOfAllowed)];
  } catch (error) {
    // Settings that cannot be read are reported as a source that failed, and the others still answer.
    const info = { name: 'settings', version: '', description: messageOf(error), capabilities: [] };
    return [{ ...info, origin: 'user', ask: () => Promise.reject(error) }];
  }
}

/** All of them, unless some are named. */
export function pickSources(all: readonly Source[], names: readonly string[]): readonly Source[] {
  const wanted = names.flatMap((name) => name.split(',').map((it) => it.trim())).filter(Boolean);
  const unknown = wanted.find((name) => !all.some((source) => source.name === name));
  if (unknown === undefined) return wanted.length ? all.filter(({ name }) => wanted.includes(name)) : all;
  const remedy = /[\\/:]|\.[cm]?js$/.test(unknown)
    ? `Code runs only once you allow it: run "ai-context frameworks allow ${unknown}", then pick it by its name.`
    : `Pick from: ${all.map(({ name }) => name).join(', ')}.`;
  throw new UserError('usage', `There is no context framework called ${unknown} here.`, remedy);
}
