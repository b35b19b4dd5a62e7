import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { manifest } from '../tools/indexed';
import { commitAll, git, useSandbox } from '../tools/sandbox';
import { applyEdits } from './reviewing';

const REPOSITORY = resolve(__dirname, '../..');

const FILES = {
  'shop/ai-context.yaml': 'project: { name: Shop }\n',
  'shop/package.json': manifest('express'),
  'shop/server.js': `const app = require('express')();

app.get('/api/prices', (request, response) => response.json([]));
`,
  'shop/web/price, list.js': `export function loadPrices() {
  return fetch('/api/prices');
}
`,
};

describe('review in CI', () => {
  const box = useSandbox();
  let origin: string;
  let base: string;
  beforeEach(() => {
    origin = box.gitProject(FILES, 'origin');
    base = git(origin, 'rev-parse', 'HEAD');
    git(origin, 'checkout', '--quiet', '-b', 'topic');
    applyEdits(origin, { 'shop/server.js': ['/api/prices', '/api/rates'] });
    commitAll(origin);
  });

  const review = (root: string, ...args: string[]) =>
    spawnSync(process.execPath, [join(REPOSITORY, 'dist/cli.js'), 'review', ...args], {
      cwd: join(root, 'shop'),
      env: box.env,
      encoding: 'utf8',
    });
  const shallowClone = () => {
    git(box.root, 'clone', '--quiet', '--depth=1', pathToFileURL(origin).href, 'clone');
    return box.path('clone');
  };

  it('needs no init, leaves no state, and exits 1 on an error', () => {
    const { status, stdout } = review(origin, '--base', 'main');
    assert.equal(status, 1);
    assert.match(stdout, /GET \/api\/prices is now GET \/api\/rates, but 1 call still asks for it/);
    assert.ok(!fs.existsSync(join(box.stateHome, 'projects.json')));
  });

  it('reviews a commit whatever the work tree holds', () => {
    git(origin, 'checkout', '--quiet', 'main');
    assert.equal(review(origin, '--base', 'main').status, 0);
    assert.equal(review(origin, '--base', 'main', '--head', 'topic').status, 1);
  });

  it("writes annotations and SARIF with paths from git's root", () => {
    const annotations = review(origin, '--base', 'main', '--format', 'github').stdout;
    assert.match(annotations, /^::error file=shop\/web\/price%2C list\.js,line=2,title=broken-request::/);

    const [{ results, tool }] = JSON.parse(review(origin, '--base', 'main', '--format', 'sarif').stdout).runs;
    const { artifactLocation, region } = results[0].locations[0].physicalLocation;
    assert.equal(artifactLocation.uri, 'shop/web/price%2C%20list.js');
    assert.deepEqual(region, { startLine: 2, endLine: 2, startColumn: 1, endColumn: 1 });
    assert.ok(tool.driver.rules.every((rule) => rule.fullDescription.text && rule.help.text));
  });

  it('gives a shallow clone a fetch that works', () => {
    const clone = shallowClone();
    const [, command] = /`git (fetch [^`]+)`/.exec(review(clone, '--base', 'main').stderr);
    git(clone, ...command.split(' '));
    assert.match(review(clone, '--base', 'main').stdout, /broken-request/);
  });

  it("runs as the action's step, from a shallow clone", () => {
    const cwd = join(shallowClone(), 'shop');
    const step = (inputs: object) =>
      spawnSync('bash', [join(REPOSITORY, 'scripts/action.sh')], {
        cwd,
        encoding: 'utf8',
        env: {
          ...box.env,
          GITHUB_ACTION_PATH: REPOSITORY,
          GITHUB_STEP_SUMMARY: box.path('summary.md'),
          REVIEW_BASE: base,
          REVIEW_SARIF: box.path('review.sarif'),
          REVIEW_FAIL: 'true',
          ...inputs,
        },
      });

    const { status, stdout } = step({});
    assert.equal(status, 1);
    assert.match(stdout, /^::error /);
    assert.match(fs.readFileSync(box.path('summary.md'), 'utf8'), /## Review of this change[^]*broken-request/);
    assert.equal(JSON.parse(fs.readFileSync(box.path('review.sarif'), 'utf8')).runs[0].results.length, 1);
    assert.equal(step({ REVIEW_FAIL: 'false' }).status, 0);
    assert.equal(step({ REVIEW_FAIL: 'false', REVIEW_BASE: 'no-such-branch' }).status, 1);
  });
});
