import type { Framework } from '../framework';
import { noteBasePath } from '../shared/applications';
import { addSend } from '../shared/entries/findings';
import { isRequest, PATH } from '../shared/guards/picking/request-parts';
import { plainTextsIn } from '../shared/values';
import { autoImported } from './auto-imports';
import { readPage } from './pages';
import { NUXT, readAddedHandler, readServerFile } from './server';

export const nuxt: Framework = {
  name: 'nuxt',
  language: 'javascript',
  packages: ['nuxt', 'nitropack', 'nitro', '@nuxt/kit'],
  globalValue: autoImported,

  resultOf: (call) => (call.name === 'getRequestURL' && isRequest(call.at(0)) ? PATH : undefined),

  onCall(call, tracer) {
    if (call.name === 'addServerHandler') readAddedHandler(tracer, call);
    for (const name of call.name === 'runTask' ? plainTextsIn(call.at(0)) : [])
      addSend(tracer, call, { entry: 'job', name });
  },

  onFile(tracer) {
    noteBasePath(tracer, NUXT, ['app', 'baseURL']);
    readPage(tracer);
    readServerFile(tracer);
  },
};
