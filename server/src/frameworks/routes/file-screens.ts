import { MODULE_SYMBOL, symbolId } from '../../model/ids';
import type { Framework } from '../framework';
import { dependsOn } from './applications';
import type { ScreenFinding } from './findings';
import { finishPattern } from './patterns';

/** Each pattern gives the application's folder and the page's path. */
const PAGES = [
  { dependency: 'nuxt', pattern: /^(|.*?\/)(?:app\/|src\/)?pages\/(.*?)(?:(?<=\/)index)?\.vue$/ },
  { dependency: '@sveltejs/kit', pattern: /^(|.*?\/)src\/routes\/(|.*\/)\+page(?:@[^/]*)?\.svelte$/ },
];

/** The pages of Nuxt and SvelteKit, which are named by where their files lie. */
export const fileScreens: Framework = {
  name: 'nuxt and sveltekit',
  language: 'javascript',
  packages: PAGES.map(({ dependency }) => dependency),

  onFile(tracer) {
    const { file } = tracer;
    for (const { dependency, pattern } of PAGES) {
      const [, home = '', page] = pattern.exec(file.path) ?? [];
      if (page === undefined || !dependsOn(tracer, file.repo, home, dependency)) continue;
      const segments = page.split('/').filter((it) => !/^\(.*\)$/.test(it));
      tracer.emit<ScreenFinding>({
        kind: 'screen',
        pattern: finishPattern(`/${segments.map(parameterOf).join('/')}`).pattern,
        component: symbolId(file.key, MODULE_SYMBOL),
        ...tracer.locate(file, 1),
      });
    }
  },
};

/** `[id]`, `[[optional]]`, `[...rest]`, `[id=matcher]`, and Nuxt 2's `_id`. */
function parameterOf(segment: string): string {
  return segment
    .replace(/^_(\w+)$/, '{$1}')
    .replace(/\[\.\.\.(\w+)[^\]]*\]/g, '{$1*}')
    .replace(/\[\[(\w+)[^\]]*\]\]/g, '{$1?}')
    .replace(/\[(\w+)[^\]]*\]/g, '{$1}');
}
