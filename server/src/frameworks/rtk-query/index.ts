import {
  type Call,
  callBack,
  externalRoot,
  type ExternalValue,
  is,
  known,
  optionsOf,
  stepsOf,
  UNKNOWN,
  type Value,
} from '../api';
import type { Framework } from '../framework';
import { addRequest } from '../shared/requests/findings';
import { option } from '../shared/values';

const PACKAGE = '@reduxjs/toolkit';
const ENDPOINT_USE = /\.(?:use(?:Lazy)?(\w+?)(?:Infinite)?(?:Query|Mutation)|endpoints\.(\w+)\.(?:initiate|use\w+))$/;

/** A request stands where an endpoint's hook is used. */
export const rtkQuery: Framework = {
  name: 'rtk query',
  language: 'javascript',
  packages: [PACKAGE],
  onCall(call, tracer) {
    const callee = known(call.callee);
    if (!is(callee, 'external') || callee.package !== PACKAGE) return;
    const [, hook, named] = ENDPOINT_USE.exec(callee.path) ?? [];
    const name = named ?? hook?.replace(/^./, (letter) => letter.toLowerCase());
    if (name === undefined) return;
    const { evaluator } = call;
    const settings = stepsOf(callee).flatMap((step) => step.call?.at(0) ?? []);
    const baseQuery = option(evaluator, settings[0], 'baseQuery');
    const base = is(baseQuery, 'external') ? option(evaluator, baseQuery.call?.at(0), 'baseUrl') : UNKNOWN;
    for (const query of settings.flatMap((it) => queriesOf(call, it, name))) {
      const url = option(evaluator, query, 'url') ?? query;
      addRequest(tracer, call, { url, method: option(evaluator, query, 'method'), base });
    }
  },
};

/** What an endpoint's `query` gives: a URL, or an object with one. */
function queriesOf(call: Call, settings: Value, name: string): Value[] {
  const { evaluator } = call;
  const builder: ExternalValue = externalRoot(PACKAGE, PACKAGE);
  const endpoint = option(evaluator, callBack(call, option(evaluator, settings, 'endpoints'), [builder]), name);
  const query = is(endpoint, 'external') ? option(evaluator, endpoint.call?.at(0), 'query') : undefined;
  return query === undefined ? [] : optionsOf(callBack(call, query, [UNKNOWN]));
}
