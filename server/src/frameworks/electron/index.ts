import { type ExternalValue, is, known } from '../api';
import type { Framework } from '../framework';
import { addEntry, addSends, handledNames } from '../shared/entries/findings';
import { handlerNamedBy } from '../shared/rules/rule-values';

/** By the last steps from the import. A channel leads to the process that listens. */
const LISTENERS: [path: RegExp, channel: string][] = [
  [/\bipcMain\.(on|once|handle|handleOnce)$/, 'main'],
  [/\bipcRenderer\.(on|once)$/, 'renderer'],
];
const SENDERS: [path: RegExp, channel: string][] = [
  [/\bipcRenderer\.(send|sendSync|invoke|postMessage)$/, 'main'],
  [/(\bwebContents|WebContents<>|\bsender)\.send$|\.reply$/, 'renderer'],
];

/** The messages between Electron's main process and its windows. */
export const electron: Framework = {
  name: 'electron',
  language: 'javascript',
  packages: ['electron'],

  onCall(call, tracer) {
    const callee = known(call.callee);
    if (!is(callee, 'external') || callee.package !== 'electron') return;
    const sentTo = channelAmong(SENDERS, callee);
    if (sentTo) return addSends(tracer, call, { entry: 'event', channel: sentTo }, (it) => it.at(0));
    const channel = channelAmong(LISTENERS, callee);
    for (const name of channel ? handledNames(tracer, call, 'event', call.at(0)) : []) {
      const handling = { entry: 'event', name, framework: 'electron', channel } as const;
      addEntry(tracer, tracer.originOf(call), { ...handling, ...handlerNamedBy('$2', call) });
    }
  },
};

function channelAmong(ends: readonly [RegExp, string][], { path }: ExternalValue): string | undefined {
  return ends.find(([pattern]) => pattern.test(path))?.[1];
}
