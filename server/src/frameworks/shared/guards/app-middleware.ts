import type { RequestTest } from '../../../model/surface';
import { is, known, type Tracer, type Value } from '../../api';
import { addGuardGap } from '../gaps';
import type { GlobalGuardFinding } from '../routing/findings';
import { addRequestHooks } from '../routing/request-hooks';
import { describeGuard } from './describe';
import { guardsAmong, guardsAround } from './layers';
import { blindTo } from './picking/assemble';
import { picking } from './picking/picked-requests';
import { all, isSettled } from './picking/request-test';

/** A function that a framework runs before every request, because of its file's name. */
export interface AppMiddleware extends Pick<GlobalGuardFinding, 'group' | 'folder'> {
  name: string;
  value: Value;
  /** The requests that it refuses, where a library's options say so. */
  refused?: RequestTest;
  /** The requests that the framework runs it for. */
  runsFor?: RequestTest;
  /** What the framework takes off a path before that. */
  basePath?: string;
}

/** It guards its group's entries if it can refuse. */
export function addAppMiddleware(
  tracer: Tracer,
  { name, value, refused, runsFor = true, basePath = '', ...reach }: AppMiddleware,
): void {
  addRequestHooks(tracer, [value], { framework: reach.group, folder: reach.folder });
  if (refused === undefined && !canRefuse(tracer, value)) return;
  if (!isSettled(all([runsFor, refused ?? true]))) addGuardGap(tracer, name);
  const described = describeGuard(name, value);
  const { picks = true, ...guard } =
    refused === undefined ? picking(tracer, described, value) : { ...described, picks: refused };
  const guards = blindTo(basePath, [{ ...guard, picks: all([runsFor, picks]) }]);
  tracer.emit<GlobalGuardFinding>({ kind: 'global-guard', repo: tracer.file.repo, guards, ...reach });
}

function canRefuse(tracer: Tracer, middleware: Value): boolean {
  const present = known(middleware);
  // `sequence(a, b)` and `defineMiddleware(a)` run what they are given.
  const parts = [middleware, ...(is(present, 'external') ? (present.call?.args ?? []) : [])];
  return parts.some((it) => guardsAmong(tracer, it).length + guardsAround(tracer, it).length > 0);
}
