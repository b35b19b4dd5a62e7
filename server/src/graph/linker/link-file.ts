import type { CodeFile } from '../code-file';
import type { Codebase } from '../codebase';
import { Evaluator } from '../evaluator/evaluator';
import { combine, type LibraryKnowledge } from '../evaluator/library-knowledge';
import { EdgeFinder } from './edges';
import type { FileLinks, Finding } from './file-links';
import type { Observer } from './observer';
import { Tracer } from './tracer';

export interface LinkResult extends FileLinks {
  findings: Finding[];
  /** See `dependsOn`. */
  dependencies: string[];
}

const OVER_BUDGET = 'working out its values took too many steps, so some of its calls and routes may be missing';

const combined = new WeakMap<readonly LibraryKnowledge[], Required<LibraryKnowledge>>();

/** Links one file. The result is a function of the file and of what `dependencies` lists, and of nothing else. */
export function linkFile(
  codebase: Codebase,
  file: CodeFile,
  observers: readonly Observer[],
  libraries: readonly LibraryKnowledge[],
): LinkResult {
  const knowledge = combined.get(libraries) ?? combine(libraries);
  combined.set(libraries, knowledge);
  const evaluator = new Evaluator(codebase, file, knowledge);
  const links = new EdgeFinder(evaluator).find();
  const tracer = new Tracer(evaluator, observers);
  const findings = observers.length ? tracer.traceFile() : [];
  links.links.push(...tracer.links);
  const problem = evaluator.budget.isSpent ? OVER_BUDGET : undefined;
  return { ...links, problem, findings, dependencies: [...evaluator.dependencies] };
}
