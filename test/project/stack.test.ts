import assert from 'node:assert/strict';
import { locateProject } from '../../server/src/project/locate';
import { isManifest, parseManifest } from '../../server/src/project/packages';
import { detectStack } from '../../server/src/project/stack';
import { useSandbox } from '../tools/sandbox';

async function dependenciesOf(path: string, text: string) {
  return (await parseManifest('root', path, text))?.dependencies.map(
    ({ name, range, line }) => `${line} ${name} ${range}`,
  );
}

describe('manifests', () => {
  it('gives each dependency its line', async () => {
    assert.deepEqual(
      await dependenciesOf(
        'package.json',
        '{\n"devDependencies": {"b": "2"}, // note\n"dependencies": {\n"a": "^1",}}',
      ),
      ['4 a ^1', '2 b 2'],
    );
    assert.deepEqual(
      await dependenciesOf(
        'requirements-dev.txt',
        '# tools\n-r base.txt\nFlask_Login[x] >=1 ; os_name == "nt"\nruff # lint\n-e ../lib#egg=lib',
      ),
      ['3 flask-login >=1', '4 ruff *', '5 lib ../lib'],
    );
    assert.deepEqual(
      await dependenciesOf(
        'pyproject.toml',
        '[project]\nkeywords = ["fastapi"]\ndependencies = [\n"fastapi",\n]\n[tool.poetry.dependencies]\npython = "3"\nRuff = { version = "1" }',
      ),
      ['4 fastapi *', '8 ruff 1'],
    );
    assert.deepEqual(
      await dependenciesOf('setup.cfg', '[options]\ninstall_requires =\n  Flask>=2\n# soon\n  pony\nzip_safe = no\n'),
      ['3 flask >=2', '5 pony *'],
    );
    assert.deepEqual(
      await dependenciesOf('setup.py', 'NEEDS = [\n  "celery[redis]",  # it\'s jobs\n]\nsetup(install_requires=NEEDS)'),
      ['2 celery *'],
    );
    assert.deepEqual(await dependenciesOf('Pipfile', '[packages]\ndjango = "*"'), ['2 django *']);
  });

  it('says why a broken one cannot be read', () =>
    assert.rejects(dependenciesOf('pyproject.toml', '[project'), /Invalid TOML/));
});

describe('detectStack', () => {
  const box = useSandbox();

  it('names the tools and commands, and lets the configuration win', async () => {
    const files = {
      'package.json': '{"scripts":{"dev":"x","test":"x","lint":"x"},"dependencies":{"express":"5"}}',
      'pnpm-lock.yaml': '',
      'examples/a/package.json': '{"dependencies":{"vue":"3"}}',
      'ml/requirements.txt': 'fastapi\npytest',
      Makefile: 'build:\n\techo\ntest:\n\techo',
      'ai-context.yaml': 'project: { commands: { lint: ./lint } }',
    };
    const project = await locateProject(box.project(files));
    const packages = await Promise.all(
      Object.keys(files)
        .filter(isManifest)
        .map((path) => parseManifest('root', path, files[path])),
    );
    const sources = ['python', 'typescript', 'typescript', 'json'].map((language) => ({ path: 'a', language }));
    assert.deepEqual(detectStack(project, project.repositories[0], sources, packages), {
      runtimes: ['node', 'python'],
      languages: ['typescript', 'python'],
      frameworks: ['Express', 'FastAPI', 'pytest'],
      packageManager: 'pnpm',
      commands: { run: 'pnpm dev', test: 'pnpm test', build: 'make build', lint: './lint' },
    });
  });
});
