/** The package's entry. Each export is a promise to its users. */
import { nullProvider, nullReflectionProvider } from '../../knowledge/providers/null';
import type { AnalysisProvider } from '../../model/providers';
import { Engine } from '../engine';
import type { InputOf, OutputOf } from '../operations';
import { withAnalysis } from '../operations/analysis/after-index';
import { openProject, type ProjectHandle } from './project-handle';

export { findSimilarImplementations, retrieveContext } from './context';
export type { ContextFramework } from '../../retrieval/framework';
export { completeTask, createTask, runReflection, runSemanticReflection, updateRequirement } from './work';
export { openProject };
export type { ProjectHandle };
export {
  checkKnowledgeFreshness,
  createConstraint,
  createDecisionRecord,
  createKnowledgeEntry,
  supersedeDecision,
  writeKnowledgeWithConflictDetection,
} from './knowledge';
export { nullProvider, nullReflectionProvider };
export { AnthropicAnalysisProvider, AnthropicReflectionProvider } from '../../knowledge/providers/anthropic';
export type { AnalysisProvider, ReflectionProvider } from '../../model/providers';

interface Root {
  /** The project's folder, or any folder inside it. */
  root: string;
}

interface Analysed {
  /** Asked for claims once the index is written. To pass one is to consent to what it sends. */
  analysisProvider?: AnalysisProvider;
}

/** Indexes a project and adds the instruction block, as `ai-context init` does. */
export function runInit(options: Root & Analysed & InputOf<'init'>): Promise<OutputOf<'init'>> {
  return indexWith('init', options);
}

export function runRefresh(options: Root & Analysed & InputOf<'refresh'>): Promise<OutputOf<'refresh'>> {
  return indexWith('refresh', options);
}

async function indexWith(
  name: 'init' | 'refresh',
  options: Root & Analysed & InputOf<'init'>,
): Promise<OutputOf<'init'>> {
  // Spread first, so that a call without options gets the error about its root.
  const { root, analysisProvider, ...input } = { ...options };
  const project = await openProject(root);
  const report = await project.run(name, analysisProvider ? { ...input, analysis: false } : input);
  if (!analysisProvider || analysisProvider === nullProvider) return report;
  const engine = await Engine.open(project.root);
  return withAnalysis(engine, report, analysisProvider).finally(() => engine.close());
}

export async function runDoctor({ root, ...input }: Root & InputOf<'doctor'>): Promise<OutputOf<'doctor'>> {
  return (await openProject(root)).doctor(input);
}
