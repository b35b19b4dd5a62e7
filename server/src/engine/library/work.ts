import type { ReflectionProvider } from '../../model/providers';
import type { ReflectionReport } from '../../work/reflection';
import { Engine } from '../engine';
import type { InputOf, OutputOf } from '../operations';
import { type SemanticReport, withJudgment } from '../operations/work/judgment';
import type { ProjectHandle } from './project-handle';

/** Without `taskId`, the active task is meant. */
interface InTask {
  taskId?: string;
}

export function createTask(project: ProjectHandle, input: InputOf<'start'>): Promise<OutputOf<'start'>> {
  return project.start(input);
}

/** Without an `id` it adds a requirement. */
export function updateRequirement(
  project: ProjectHandle,
  {
    taskId,
    ...input
  }: InTask & Pick<InputOf<'task.update'>, 'id' | 'text' | 'implementedBy' | 'validatedBy' | 'command'>,
): Promise<OutputOf<'task.update'>> {
  return project.taskUpdate({ ...input, kind: 'requirement', task: taskId });
}

/** Rejects, naming each one, while a requirement is unimplemented, unvalidated or stale. */
export function completeTask(
  project: ProjectHandle,
  { taskId, ...input }: InTask & InputOf<'task.complete'> = {},
): Promise<OutputOf<'task.complete'>> {
  return project.taskComplete({ id: taskId, ...input });
}

export function runReflection(project: ProjectHandle, { taskId }: InTask = {}): Promise<ReflectionReport> {
  return project.reflect({ task: taskId });
}

/** Fills only the answers that are null. `context` is what else the provider should know. */
export async function runSemanticReflection(
  mechanicalReport: ReflectionReport,
  provider: ReflectionProvider,
  { context = '', signal }: { context?: string; signal?: AbortSignal } = {},
): Promise<SemanticReport> {
  const engine = await Engine.open(mechanicalReport.root);
  return withJudgment(engine, mechanicalReport, provider, context, { signal }).finally(() => engine.close());
}
