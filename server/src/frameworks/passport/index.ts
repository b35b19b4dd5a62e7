import { is, known, plainText } from '../api';
import type { Framework } from '../framework';
import type { StrategyFinding } from '../shared/routing/findings';
import { handlerOf } from '../shared/routing/handlers';
import { strategyName } from '../shared/routing/own-middleware';

/** A strategy goes by the word after `passport-` in its package's name, unless it is given another. */
const DEFAULT_NAME = /passport-(?:http-)?([a-z]+)/;

/** `passport.use(new Strategy(options, verify))`: signing in often makes or changes a user. */
export const passport: Framework = {
  name: 'passport',
  language: 'javascript',
  packages: [/passport/],
  onCall(call, tracer) {
    const strategy = call.name === 'use' && call.count > 0 ? known(call.at(call.count - 1) ?? null) : null;
    const byPackage = is(strategy, 'external') ? DEFAULT_NAME.exec(strategy.package)?.[1] : undefined;
    const code = byPackage && handlerOf(strategy);
    if (!code) return;
    const name = strategyName(plainText(call.at(0)) ?? byPackage);
    tracer.emit<StrategyFinding>({ kind: 'strategy', name, repo: call.file.repo, code });
  },
};
