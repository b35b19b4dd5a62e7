import { MODULE_SYMBOL, symbolId } from '../../../model/ids';
import type { Tracer } from '../../api';
import { dependsOn } from '../applications';
import type { EntryFinding } from '../entries/findings';
import { finishPattern } from './patterns';

/** A page that is named by where its file lies. `pattern` gives the application's folder and the page's path. */
export function addFileScreen(tracer: Tracer, framework: string, dependency: string, pattern: RegExp): void {
  const { file } = tracer;
  const [, home = '', page] = pattern.exec(file.path) ?? [];
  if (page === undefined || !dependsOn(tracer, file.repo, home, dependency)) return;
  const segments = page.split('/').filter((it) => !/^\(.*\)$/.test(it));
  const { pattern: name } = finishPattern(`/${segments.map(parameterOf).join('/')}`);
  const handler = symbolId(file.key, MODULE_SYMBOL);
  const at = tracer.locate(file, 1);
  tracer.emit<EntryFinding>({ kind: 'entry', entry: 'screen', name, framework, at, handler, guards: [] });
}

/** `[id]`, `[[optional]]`, `[...rest]`, `[id=matcher]`, and Nuxt 2's `_id`. */
function parameterOf(segment: string): string {
  return segment
    .replace(/^_(\w+)$/, '{$1}')
    .replace(/\[\.\.\.(\w+)[^\]]*\]/g, '{$1*}')
    .replace(/\[\[(\w+)[^\]]*\]\]/g, '{$1?}')
    .replace(/\[(\w+)[^\]]*\]/g, '{$1}');
}
