import { is, joinTexts, known } from '../api';
import type { Framework } from '../framework';
import { guardsAround } from '../shared/guards/layers';
import { addRequest } from '../shared/requests/findings';
import { handlerAt } from '../shared/routing/handlers';
import { addEndpoint } from '../shared/routing/routers';
import { option } from '../shared/values';

const FUNCTION_FILE = /(?:^|\/)supabase\/functions\/([\w-]+)\/index\.[jt]sx?$/;
const BASE = '/functions/v1/';

/** Supabase's Edge Functions, each served under its folder's name, and the client's `functions.invoke`. */
export const edgeFunctions: Framework = {
  name: 'supabase functions',
  language: 'javascript',

  onCall(call, tracer) {
    if (call.name === 'invoke' && call.receiverName === 'functions') {
      const method = option(call.evaluator, call.at(1), 'method') ?? 'POST';
      for (const url of joinTexts([BASE, call.at(0) ?? null])) addRequest(tracer, call, { url, method });
    }
    const folder = call.name === 'serve' && call.depth === 0 ? FUNCTION_FILE.exec(call.file.path)?.[1] : undefined;
    const handler = folder === undefined ? undefined : known(call.at(call.count - 1) ?? null);
    if (!is(handler, 'function')) return;
    // The platform's own check also lets in the public key, so it is no guard.
    addEndpoint(tracer, {
      framework: 'supabase',
      method: 'ANY',
      path: `${BASE}${folder}/{path*}`,
      at: tracer.locate(call.file, call.facts.line),
      handler: handlerAt(call, call.count - 1),
      middleware: [],
      guards: guardsAround(tracer, handler),
    });
  },
};
