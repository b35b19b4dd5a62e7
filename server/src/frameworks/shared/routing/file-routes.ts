import { MODULE_SYMBOL, symbolId } from '../../../model/ids';
import { Tracer } from '../../api';
import { dependsOn } from '../applications';
import type { ScreenFinding } from './findings';
import { finishPattern } from './patterns';

/** A page that is named by where its file lies. `pattern` gives the application's folder and the page's path. */
export function addFileScreen(tracer: Tracer, dependency: string, pattern: RegExp): void {
  const { file } = tracer;
  const [, home = '', page] = pattern.exec(file.path) ?? [];
  if (page === undefined || !dependsOn(tracer, file.repo, home, dependency)) return;
  const segments = page.split('/').filter((it) => !/^\(.*\)$/.test(it));
  tracer.emit<ScreenFinding>({
    kind: 'screen',
    pattern: finishPattern(`/${segments.map(parameterOf).join('/')}`).pattern,
    component: symbolId(file.key, MODULE_SYMBOL),
    ...tracer.locate(file, 1),
  });
}

/** `[id]`, `[[optional]]`, `[...rest]`, `[id=matcher]`, and Nuxt 2's `_id`. */
function parameterOf(segment: string): string {
  return segment
    .replace(/^_(\w+)$/, '{$1}')
    .replace(/\[\.\.\.(\w+)[^\]]*\]/g, '{$1*}')
    .replace(/\[\[(\w+)[^\]]*\]\]/g, '{$1?}')
    .replace(/\[(\w+)[^\]]*\]/g, '{$1}');
}
