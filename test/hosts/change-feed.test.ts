import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ChangeFeed } from '../../server/src/hosts/change-feed';
import { useSandbox } from '../tools/sandbox';
import { until } from './until';

describe('the change feed', () => {
  const sandbox = useSandbox();
  let feed, root, updates, logged, changed;

  async function start(sweepMs) {
    [updates, logged, changed] = [[], [], false];
    root = sandbox.project({ 'src/a.ts': '', 'node_modules/x/index.js': '' });
    const update = async (paths) => (updates.push(paths), changed);
    feed = new ChangeFeed(
      { update, folders: () => [root, join(root, 'src')], log: (line) => logged.push(line) },
      sweepMs,
    );
    feed.note();
    // The first look, and one more for what happened before the watches began.
    await until(() => updates.length >= 2);
  }

  afterEach(() => feed.close());

  it('reports a file in a watched folder, and none in an excluded one', async () => {
    await start(60_000);
    writeFileSync(join(root, 'node_modules/x/index.js'), '1');
    writeFileSync(join(root, 'src/a.ts'), '1');
    await until(() => updates.length > 2);
    assert.deepEqual(updates[2], [join(root, 'src/a.ts')]);
  });

  it('notices a change that no watcher reported', async () => {
    await start(50);
    await sleep(200);
    assert.deepEqual(logged, []);
    changed = true;
    await until(() => logged.length > 0);
    assert.match(logged[0], /reached no watcher/);
  });
});
