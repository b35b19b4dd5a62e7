import { folderOf } from '../../model/dependencies';
import { codeFileAt, type CodeFile, type Evaluator, type FunctionValue, invoke, is, symbolOf } from '../api';
import type { Framework } from '../framework';
import { writtenName } from '../shared/routing/handlers';

/** A test, or another fixture, gets a fixture by naming it as a parameter. */
export const pytest: Framework = {
  name: 'pytest',
  language: 'python',
  readsTests: true,

  parameterValue({ evaluator, frame: { file, scope } }, index) {
    const fixture = takesFixtures(file, scope) ? fixtureFor(evaluator, file, scope, index) : undefined;
    return fixture && invoke(evaluator, fixture);
  },

  onFile({ file, evaluator, links }) {
    file.code.scopes.forEach(({ parameters, owner, line }, scope) => {
      for (const index of takesFixtures(file, scope) ? parameters.keys() : []) {
        const target = symbolOf(fixtureFor(evaluator, file, scope, index));
        if (target) links.push(['references', owner, target, line, 'static']);
      }
    });
  },
};

function isFixture(file: CodeFile, scope: number): boolean {
  return file.scope(scope).decorators?.some((it) => /(^|\.)fixture$/.test(writtenName({ file }, it) ?? '')) ?? false;
}

function takesFixtures(file: CodeFile, scope: number): boolean {
  const { named, owner } = file.scope(scope);
  return named === true && (/(^|\.)test_\w*$/.test(owner) || isFixture(file, scope));
}

/** The nearest of that name: in the file itself, or in a `conftest.py` above it. */
function fixtureFor(evaluator: Evaluator, file: CodeFile, scope: number, index: number): FunctionValue | undefined {
  const name = file.scope(scope).parameters[index]?.name ?? '';
  const folders = [folderOf(file.path)];
  for (let folder = folders[0]; folder;) folders.push((folder = folderOf(folder)));
  const above = folders.map((folder) => codeFileAt(evaluator, file.repo, `${folder && `${folder}/`}conftest.py`));
  for (const holder of [file, ...above]) {
    const value = holder && evaluator.member({ kind: 'module', file: holder }, name);
    // A fixture may build on the outer one of its own name.
    if (is(value, 'function') && isFixture(value.file, value.scope) && (value.file !== file || value.scope !== scope))
      return value;
  }
  return undefined;
}
