import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { Engine } from '../../server/src/engine/engine';
import { END_MARKER, START_MARKER } from '../../server/src/model/markers';
import { git, useSandbox, writeFiles } from '../tools/sandbox';

async function run(root: string, name, input = {}): Promise<any> {
  const engine = await Engine.open(root);
  return engine.run(name, input).finally(() => engine.close());
}

async function problems(root: string, fix = false) {
  const { ok, checks } = await run(root, 'doctor', { fix });
  assert.equal(ok, !checks.some(({ status }) => status === 'fail'));
  return checks.filter(({ status }) => status !== 'ok').map(({ id, status }) => `${status} ${id}`);
}

describe('doctor', () => {
  const box = useSandbox();
  async function initialized() {
    const root = box.gitProject({ 'a.ts': 'export const a = 1;' });
    return { root, stateDir: (await run(root, 'init')).stateDir };
  }

  it('writes nothing for a project that is not initialized', async () => {
    assert.deepEqual(await problems(box.project(), true), ['fail initialized', 'warn repositories']);
    assert.ok(!fs.existsSync(box.stateHome));
  });

  it('finds nothing wrong after init', async () => assert.deepEqual(await problems((await initialized()).root), []));

  it('reports a mistake in the configuration, which stops every other operation', async () => {
    const { root } = await initialized();
    writeFiles(root, { 'ai-context.yaml': '\nexclud: [a]' });
    assert.match((await run(root, 'doctor')).checks[0].message, /^ai-context\.yaml:2/);
    await assert.rejects(run(root, 'refresh'), { code: 'configuration' });
  });

  it('is not the only one to tell of a missing repository', async () => {
    const root = box.gitProject({ 'ai-context.yaml': 'repositories: [{ path: . }, { path: ../gone }]' });
    for (const name of ['init', 'status']) assert.match((await run(root, name)).warnings.join(), /^gone is missing/);
  });

  it('finds the JSON files of a worktree in the folder that status names', async () => {
    git((await initialized()).root, 'worktree', 'add', '../fix');
    const { stateDir } = await run(box.path('fix'), 'status');
    assert.match(fs.readFileSync(join(stateDir, 'indexes/files.json'), 'utf8'), /a\.ts/);
  });

  it('reports missing repositories, the branch policy and a provider without a key', async () => {
    const { root } = await initialized();
    const repositories = 'repositories: [{ path: ., branch_policy: dev-only }, { path: ../gone }]';
    writeFiles(root, { 'ai-context.yaml': `${repositories}\nanalysis: { provider: anthropic }` });
    const { env } = process;
    process.env = { ...env, ANTHROPIC_API_KEY: '' };
    try {
      assert.deepEqual(await problems(root), [
        'fail repositories',
        'warn branch-policy',
        'fail index',
        'warn provider',
      ]);
    } finally {
      process.env = env;
    }
  });

  const edit = (path: string, change) => fs.writeFileSync(path, change(fs.readFileSync(path)));
  const faults = {
    'an edit': ['warn index', ({ root }) => writeFiles(root, { 'a.ts': 'export const a = 2;' })],
    'a missing index': [
      'fail index',
      ({ stateDir }) => fs.rmSync(join(stateDir, 'working-index'), { recursive: true }),
    ],
    'a damaged index': [
      'fail index',
      ({ stateDir }) => {
        const folder = join(stateDir, 'working-index');
        edit(
          join(
            folder,
            fs.readdirSync(folder).find((name) => name.endsWith('.snapshot')),
          ),
          (bytes) => bytes.fill(0, 0, 4),
        );
      },
    ],
    'an old index': [
      'warn index',
      ({ stateDir }) =>
        edit(join(stateDir, 'indexes/manifest.json'), (bytes) =>
          JSON.stringify({ ...JSON.parse(bytes), indexedAt: '2001-01-01' }),
        ),
    ],
    ...Object.fromEntries(
      ['indexes/routes.json', 'indexes/symbols.json', 'indexes/decisions.json', 'metadata/snapshot.json'].map(
        (view) => [
          `${view} garbled, at the same size`,
          ['warn index', ({ stateDir }) => edit(join(stateDir, view), (bytes) => bytes.fill('"', 2, 4))],
        ],
      ),
    ),
    'a view that is still JSON, but not what was written': [
      'warn index',
      ({ stateDir }) => edit(join(stateDir, 'indexes/files.json'), (bytes) => String(bytes).replace('path', 'poth')),
    ],
    'a view that lost its records': [
      'warn index',
      ({ stateDir }) => writeFiles(stateDir, { 'indexes/files.json': '[\n]\n' }),
    ],
    'a deleted view': ['warn index', ({ stateDir }) => fs.rmSync(join(stateDir, 'indexes/knowledge.json'))],
    'a dead lock': ['warn lock', ({ stateDir }) => writeFiles(stateDir, { '.lock/gone': '' })],
  };
  for (const [name, [expected, cause]] of Object.entries(faults)) {
    it(`finds and fixes ${name}`, async () => {
      const project = await initialized();
      cause(project);
      assert.deepEqual(await problems(project.root), [expected]);
      assert.deepEqual(await problems(project.root, true), []);
      assert.deepEqual(await problems(project.root), []);
    });
  }

  it('renews an outdated block, but does not bring back a deleted one', async () => {
    const { root } = await initialized();
    writeFiles(root, { 'AGENTS.md': `${START_MARKER}\nold\n${END_MARKER}\n` });
    assert.deepEqual(await problems(root, true), []);
    assert.deepEqual(await problems(root), []);
    writeFiles(root, { 'AGENTS.md': 'Mine' });
    assert.deepEqual(await problems(root, true), ['warn instructions']);
    assert.equal(fs.readFileSync(join(root, 'AGENTS.md'), 'utf8'), 'Mine');
  });
});
