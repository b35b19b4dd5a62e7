import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { locateProject } from '../../server/src/project/locate';
import { createState, findState } from '../../server/src/store/location';
import { git, useSandbox, writeFiles } from '../tools/sandbox';

const idsOf = (project) => project.repositories.map(({ id }) => id);
const stateOf = async (folder: string) => findState(await locateProject(folder));
const initialize = async (folder: string) => createState(await locateProject(folder));

describe('locateProject', () => {
  const box = useSandbox();

  it('finds the root from inside, with git or without', async () => {
    const files = { 'package.json': '{"workspaces":["p/*"]}', 'p/a/package.json': '{}', 'p/a/src/a.ts': '' };
    for (const root of [box.gitProject(files, 'café [1]'), box.project(files)]) {
      const project = await locateProject(join(root, 'p/a/src'));
      assert.deepEqual([project.root, idsOf(project)], [root, ['root']]);
    }
  });

  it('takes the repositories one level down, but no copies of them', async () => {
    const api = box.gitProject({}, 'shop/api');
    box.gitProject({}, 'shop/web');
    git(api, 'worktree', 'add', '../a-fix');
    git(api, 'clone', '.', '../a-clone');
    assert.deepEqual(idsOf(await locateProject(box.path('shop'))), ['api', 'web']);
    assert.equal((await locateProject(api)).root, api);
    await initialize(box.path('shop'));
    assert.equal((await locateProject(api)).root, box.path('shop'));
    assert.equal((await locateProject(box.path('shop/a-fix'))).root, box.path('shop/a-fix'));
  });

  it('finds an initialized project from a repository outside its root', async () => {
    const api = box.gitProject({ 'src/a.ts': '' }, 'api');
    const root = box.project({ 'ai-context.yaml': 'repositories: [{ path: ../api }, { path: ../gone }]' });
    await initialize(root);
    const project = await locateProject(join(api, 'src'));
    assert.deepEqual([project.root, project.repositories.map(({ isGit }) => isGit)], [root, [true, false]]);
  });

  it("remembers a workspace's folders for the command line", async () => {
    const workspaceFolders = [box.gitProject({}, 'web'), box.gitProject({}, 'api')];
    await createState(await locateProject(workspaceFolders[0], { workspaceFolders }));
    for (const folder of workspaceFolders) assert.deepEqual(idsOf(await locateProject(folder)), ['root', 'api']);
  });
});

describe('state location', () => {
  const box = useSandbox();

  it('writes nothing until asked, and then only private files', async () => {
    const root = box.gitProject();
    assert.equal(await stateOf(root), undefined);
    assert.ok(!fs.existsSync(box.stateHome));
    const state = await initialize(root);
    assert.deepEqual(await stateOf(root), state);
    assert.equal(git(root, 'status', '--porcelain'), '');
    const modes = fs
      .readdirSync(box.stateHome, { recursive: true })
      .map((name) => fs.statSync(join(box.stateHome, String(name))).mode);
    assert.ok(process.platform === 'win32' || modes.every((mode) => (mode & 0o077) === 0));
  });

  it('shares records with a worktree, and nothing with a clone', async () => {
    const root = box.gitProject();
    const main = await initialize(root);
    git(root, 'worktree', 'add', 'fix');
    git(root, 'clone', '.', box.path('clone'));
    const tree = await stateOf(join(root, 'fix'));
    assert.equal(tree?.recordsDir, main.recordsDir);
    assert.ok(tree.stateDir.startsWith(join(main.recordsDir, 'worktrees')));
    assert.equal(await stateOf(box.path('clone')), undefined);
    assert.deepEqual(idsOf(await locateProject(root)), ['root']);
  });

  it('keeps a nested clone apart after a move', async () => {
    git(box.gitProject(), 'clone', '.', 'copy');
    fs.renameSync(box.path('shop'), box.path('moved'));
    box.gitProject({}, 'moved/other');
    assert.deepEqual(idsOf(await locateProject(box.path('moved'))), ['root', 'other']);
  });

  it('follows a move, and does not hand the records to a newcomer in the old place', async () => {
    const state = await initialize(box.gitProject());
    fs.cpSync(box.path('shop'), box.path('moved'), { recursive: true });
    fs.rmSync(box.path('shop'), { recursive: true });
    assert.equal(await stateOf(box.gitProject({}, 'stranger')), undefined);
    assert.deepEqual(await stateOf(box.path('moved')), state);
    assert.notEqual((await initialize(box.gitProject())).projectId, state.projectId);
  });

  it('recovers from a garbled projects.json, and refuses a newer one', async () => {
    const root = box.project();
    const state = await initialize(root);
    writeFiles(box.stateHome, { 'projects.json': '{"formatVers' });
    assert.deepEqual(await stateOf(root), state);
    writeFiles(box.stateHome, { 'projects.json': '{"formatVersion":2}' });
    await assert.rejects(initialize(root), /newer format/);
    assert.equal(fs.readFileSync(join(box.stateHome, 'projects.json'), 'utf8'), '{"formatVersion":2}');
  });
});
