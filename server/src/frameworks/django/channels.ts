import { is, known, symbolOf } from '../api';
import type { Framework } from '../framework';
import { fromConverterSyntax, fromRegularExpression } from '../shared/routing/patterns';
import { viewMethod } from '../shared/routing/python-routers';
import { addEndpoint } from '../shared/routing/routers';
import { textsIn } from '../shared/values';

const CONSUMER_METHODS = ['connect', 'receive', 'receive_json', 'disconnect'];

/** A pattern whose view is `Consumer.as_asgi()` is a WebSocket. Its router is taken to serve from the root. */
export const channels: Framework = {
  name: 'channels',
  language: 'python',
  packages: ['channels'],

  onCall(call, tracer) {
    const view = /^(re_)?path$/.test(call.name ?? '') ? known(call.argument('view', 1) ?? null) : null;
    const consumer = is(view, 'external') && view.parent?.name === 'as_asgi' ? view.parent.heir : undefined;
    if (!is(consumer, 'class')) return;
    const convert = call.name === 'path' ? fromConverterSyntax : fromRegularExpression;
    const methods = CONSUMER_METHODS.flatMap((name) => viewMethod(consumer, name, tracer) ?? []);
    const at = tracer.locate(call.file, call.facts.line);
    for (const path of textsIn(call.argument('route', 0)).map(convert)) {
      for (const handler of methods.length > 0 ? methods : [symbolOf(consumer)])
        addEndpoint(tracer, { framework: 'channels', method: 'WS', path, at, handler, middleware: [] });
    }
  },
};
