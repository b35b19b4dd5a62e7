import { codeFileAt, pathsUnder } from '../api';
import type { Framework } from '../framework';
import { addFileScreen, patternOfPlace } from '../shared/routing/file-routes';

const GENERATED_ROUTES = /^vue-router\/auto(-routes)?$/;

/** Vue Router's routes by file, which the module that imports them stands for. */
export const vuePages: Framework = {
  name: 'vue pages',
  language: 'javascript',
  packages: ['vue-router'],

  onFile(tracer) {
    const { file, evaluator } = tracer;
    const home = /^(|.*?\/)src\//.exec(file.path)?.[1];
    if (home === undefined || !file.code.imports.some(({ specifier }) => GENERATED_ROUTES.test(specifier))) return;
    const folder = `${home}src/pages`;
    for (const path of pathsUnder(evaluator, file.repo, folder).filter((it) => it.endsWith('.vue'))) {
      // A dot nests a URL without nesting the pages.
      const place = path
        .slice(folder.length, -'.vue'.length)
        .replace(/\/index$/, '')
        .replace(/(?<![.[])\.(?!\.)/g, '/');
      const page = codeFileAt(evaluator, file.repo, path);
      if (page) addFileScreen(tracer, 'vue-router', patternOfPlace(place), { file: page });
    }
  },
};
