import { is, type Tracer, type Value } from '../api';
import { describeGuard } from '../shared/guards/describe';
import { guardsAmong, guardsAround } from '../shared/guards/layers';
import type { GlobalGuardFinding } from '../shared/routing/findings';
import { writtenName } from '../shared/routing/handlers';
import { fromColonSyntax } from '../shared/routing/patterns';
import { flattened, option, plainTextsIn } from '../shared/values';

/** `middleware.ts`, which Next.js 16 calls `proxy.ts`, guards the paths of its matcher if it can refuse. */
export function readMiddleware(tracer: Tracer, folder: string): void {
  const { file, evaluator } = tracer;
  const name = ['middleware', 'proxy', 'default'].find((it) => file.exports.has(it));
  if (name === undefined) return;
  const exported = (wanted: string): Value => evaluator.member({ kind: 'module', file }, wanted);
  const value = exported(name);
  const refuses = guardsAmong(tracer, value).length + guardsAround(tracer, value).length > 0;
  if (!refuses) return;

  const matchers = flattened(option(evaluator, exported('config'), 'matcher')).flatMap((it) =>
    plainTextsIn(is(it, 'object') ? it.get('source') : it),
  );
  const excluded = matchers.flatMap((it) => /^\/\(\(\?!(.*?)\)\.[*+]\)$/.exec(it)?.[1]?.split('|') ?? []);
  const isForAll = matchers.length === 0 || excluded.length > 0;
  // Which paths its own code lets through is not known, and no route should be called guarded on a guess.
  if (
    isForAll &&
    file.code.calls.some(({ callee }) =>
      /(startsWith|includes|test|some|RouteMatcher)$/.test(writtenName({ file }, callee) ?? ''),
    )
  )
    return;
  tracer.emit<GlobalGuardFinding>({
    kind: 'global-guard',
    group: 'next',
    repo: file.repo,
    folder,
    guards: [describeGuard(name === 'default' ? 'middleware' : name, value)],
    only: isForAll ? undefined : matchers.map(fromColonSyntax),
    except: excluded.map((it) => `/${it.replace(/\\|\$$/g, '')}`),
  });
}
