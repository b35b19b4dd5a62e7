import { posix } from 'node:path';
import { dependsOn, folderOf } from '../../model/dependencies';
import { type CodeFile, codeFileAt, type Evaluator, is, moduleNamed, type Value } from '../api';
import type { Framework } from '../framework';

/** The scripts that name the settings module. */
const STARTERS = ['wsgi.py', 'asgi.py', 'manage.py'];
/** Only what makes up paths is read. Switches such as `DEBUG` differ by deployment, and both of their sides count. */
const PART_OF_PATH = /(^|_)(URL|PATH|PREFIX|MOUNT|BASE|ROOT|SUBPATH|VERSION|SLUG)(_|$)/;

/** `django.conf.settings` holds what the project's settings module says. */
export const djangoSettings: Framework = {
  name: 'django settings',
  language: 'python',
  packages: ['django'],

  libraryMember({ evaluator, object }, name) {
    const isSettings = object.name === 'settings' && object.package === 'django';
    const module = isSettings && PART_OF_PATH.test(name) ? settingsModule(evaluator) : undefined;
    const value = module && evaluator.member(module, name);
    return typeof value === 'string' ? value : undefined;
  },
};

export function settingsModule(evaluator: Evaluator): Value | undefined {
  const { repo, path } = evaluator.home;
  for (let folder = path; folder !== '';) {
    folder = folderOf(folder);
    for (const starter of STARTERS) {
      const file = codeFileAt(evaluator, repo, posix.join(folder, starter));
      const module = file && moduleNamedIn(evaluator, file);
      if (is(module, 'module') && module.file) return module;
    }
  }
  return undefined;
}

function moduleNamedIn(evaluator: Evaluator, starter: CodeFile): Value | undefined {
  evaluator.dependOn(dependsOn.layout(starter.key));
  const name = starter.code.calls.find(({ args }) => args[0] === 'DJANGO_SETTINGS_MODULE')?.args[1];
  return typeof name === 'string' ? moduleNamed(evaluator, starter, name) : undefined;
}
