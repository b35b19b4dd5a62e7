/** The package's entry. Each export is a promise to its users. */
import { openProject, type ProjectHandle } from './project-handle';
import type { InputOf, OutputOf } from './operations';

export { findSimilarImplementations, retrieveContext } from './context-library';
export type { ContextFramework } from '../retrieval/framework';
export { openProject };
export type { ProjectHandle };

interface Root {
  /** The project's folder, or any folder inside it. */
  root: string;
}

/** Indexes a project and adds the instruction block, as `ai-context init` does. */
export async function runInit({ root, ...input }: Root & InputOf<'init'>): Promise<OutputOf<'init'>> {
  return (await openProject(root)).init(input);
}

export async function runRefresh({ root, ...input }: Root & InputOf<'refresh'>): Promise<OutputOf<'refresh'>> {
  return (await openProject(root)).refresh(input);
}

export async function runDoctor({ root, ...input }: Root & InputOf<'doctor'>): Promise<OutputOf<'doctor'>> {
  return (await openProject(root)).doctor(input);
}
