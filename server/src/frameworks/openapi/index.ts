import { isTestPath, isUnlinkedCode, languageOf } from '../../languages/file-kinds';
import { pathsUnder, plainText } from '../api';
import type { Framework } from '../framework';
import { addEndpoint, httpMethod } from '../shared/routing/routers';

/** A committed OpenAPI file stands in for a back end in a language that is not linked. Elsewhere it may be a third party's. */
export const openapi: Framework = {
  name: 'openapi',
  language: 'javascript',
  onFile(tracer) {
    const { file, evaluator } = tracer;
    if (languageOf(file.path) !== 'openapi') return;
    if (!pathsUnder(evaluator, file.repo, '').some((path) => isUnlinkedCode(path) && !isTestPath(path))) return;
    for (const { args, line } of file.code.calls) {
      const [method = '', path = ''] = tracer.evaluateAll(args, evaluator.moduleFrame(file)).map(plainText);
      const at = tracer.locate(file, line);
      addEndpoint(tracer, {
        framework: 'openapi',
        method: httpMethod(method),
        path,
        at,
        middleware: [],
        isGuess: true,
        isDescribed: true,
      });
    }
  },
};
