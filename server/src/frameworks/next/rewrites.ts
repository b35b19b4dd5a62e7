import { fillHoles, is, known, plainText, returnTypeOf, textsOf, type Tracer, type Value } from '../api';
import { UNKNOWN_PART } from '../../model/surface';
import type { RewriteFinding } from '../shared/requests/rewrites';
import { fromColonSyntax } from '../shared/routing/patterns';
import { flattened, option } from '../shared/values';

const PHASES = ['beforeFiles', 'afterFiles', 'fallback'];

/** `rewrites()` gives a list, or one for each phase. The base path stands before each path, unless a rule opts out. */
export function readRewrites(tracer: Tracer, config: Value): void {
  const { evaluator } = tracer;
  const basePath = plainText(known(option(evaluator, config, 'basePath') ?? null)) ?? '';
  const given = ['redirects', 'rewrites'].flatMap((name) =>
    flattened(returnTypeOf(evaluator, option(evaluator, config, name) ?? null)),
  );
  const rules = given.flatMap((it) => [it, ...PHASES.flatMap((phase) => flattened(option(evaluator, it, phase)))]);
  for (const rule of rules.filter((it) => is(it, 'object'))) {
    const source = plainText(rule.get('source'));
    if (source === undefined) continue;
    const withBase = (path: string): string =>
      path.startsWith('/') && rule.get('basePath') !== false ? basePath + path : path;
    const isConditional = rule.get('has') !== undefined || rule.get('missing') !== undefined || undefined;
    for (const destination of textsOf(rule.get('destination'))) {
      const [, origin = '', path = ''] = /^(https?:\/\/[^/]*)?([^?]*)/.exec(withBase(destination)) ?? [];
      const to = fillHoles(origin + fromColonSyntax(path), () => UNKNOWN_PART);
      tracer.emit<RewriteFinding>({ kind: 'rewrite', from: fromColonSyntax(withBase(source)), to, isConditional });
    }
  }
}
