import { is, known, type Tracer, type Value } from '../../api';
import { addGuardGap } from '../gaps';
import type { GlobalGuardFinding } from '../routing/findings';
import { describeGuard } from './describe';
import { guardedPaths } from './guarded-paths';
import { guardsAmong, guardsAround } from './layers';

/** A function that a framework runs before every request, because of its file's name. */
export interface AppMiddleware extends Pick<GlobalGuardFinding, 'group' | 'folder' | 'only' | 'except'> {
  name: string;
  value: Value;
}

const COMPARES_TEXT = /(startsWith|endsWith|includes|test|match|some|RouteMatcher)\(/;
const RUNS_PATTERN = /\.(test|match|endsWith)\(|\broute\.id\b/;
const READS_PATH = /\b(pathname|routePattern)\s*[!=]=|\b(route\.id|event\.path)\b/;

/** It guards its group's entries if it can refuse. */
export function addAppMiddleware(tracer: Tracer, { name, value, ...reach }: AppMiddleware): void {
  const present = known(value);
  // `sequence(a, b)` and `defineMiddleware(a)` run what they are given.
  const parts = [value, ...(is(present, 'external') ? (present.call?.args ?? []) : [])];
  const refuses = parts.some((it) => guardsAmong(tracer, it).length + guardsAround(tracer, it).length > 0);
  if (!refuses) return;
  const texts = textsOf(tracer, parts);
  const picksPaths = texts.some((text) => COMPARES_TEXT.test(text) || READS_PATH.test(text));
  const byPath = picksPaths
    ? guardedPaths(
        tracer,
        parts.filter((it) => is(it, 'function')),
      )
    : undefined;
  // No route should be called guarded on a guess.
  if (picksPaths && !byPath && !reach.only) return addGuardGap(tracer, name);
  if (byPath && texts.some((text) => RUNS_PATTERN.test(text))) addGuardGap(tracer, name);
  const guards = [describeGuard(name, value)];
  tracer.emit<GlobalGuardFinding>({ kind: 'global-guard', repo: tracer.file.repo, guards, byPath, ...reach });
}

/** Comparisons leave no trace in a file's facts, so its text is read. */
function textsOf(tracer: Tracer, parts: Value[]): string[] {
  const files = new Set([tracer.file, ...parts.flatMap((it) => (is(it, 'function') ? it.file : []))]);
  return Array.from(files, ({ repo, path }) => tracer.evaluator.codebase.source.read(repo, path) ?? '');
}
