import { dependsOn } from '../../model/dependencies';
import { codeFileAt, instanceOf } from '../api';
import type { Framework } from '../framework';

/** The names in a template are the members of the component in the script beside it. */
export const angular: Framework = {
  name: 'angular',
  language: 'javascript',
  packages: ['@angular/core'],
  globalValue({ evaluator, file }, name) {
    const script = file.path.endsWith('.html')
      ? codeFileAt(evaluator, file.repo, file.path.replace(/html$/, 'ts'))
      : undefined;
    if (!script) return undefined;
    evaluator.dependOn(dependsOn.layout(script.key));
    const index = script.code.classes.findIndex(({ decorators }) => decorators.length > 0);
    return index < 0
      ? undefined
      : evaluator.ownMember(instanceOf(evaluator.classAt(evaluator.moduleFrame(script), index)), name);
  },
};
