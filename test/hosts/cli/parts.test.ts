import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { useSandbox } from '../../tools/sandbox';
import { bookshop, builtCli } from '../built';

describe('the start of the built command line', () => {
  const box = useSandbox();

  it('does not read the bulk of its code for a query or a quiet hook', () => {
    const shop = bookshop(box);
    const run = (program, args, event = {}) => {
      const input = JSON.stringify({ session_id: 'a', cwd: shop.root, ...event });
      const { stdout, stderr } = spawnSync(process.execPath, [program, ...args], {
        cwd: shop.root,
        env: shop.env,
        input,
        encoding: 'utf8',
      });
      return { stdout, stderr };
    };
    const query = ['query', 'cancel an order', '--json'];
    const search = { hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_input: { command: 'rg nothing' } };
    const smallTalk = { hook_event_name: 'UserPromptSubmit', prompt: 'thanks' };
    shop.cli('init', '--no-instructions');
    run(builtCli, ['hook', 'claude-code'], { hook_event_name: 'SessionStart' });
    const answer = run(builtCli, query);

    const dist = box.path('dist');
    cpSync(dirname(builtCli), dist, { recursive: true });
    rmSync(join(dist, 'cli.rest.js'));
    const lean = join(dist, 'cli.js');
    assert.deepEqual(run(lean, query), answer);
    for (const event of [search, smallTalk, { hook_event_name: 'Stop' }])
      assert.deepEqual(run(lean, ['hook', 'claude-code'], event), { stdout: '{}\n', stderr: '' });
    assert.match(run(lean, ['review']).stderr, /cli\.rest\.js/);
  });

  it("waits for a hook's event on a pipe that does not block", async () => {
    const shop = bookshop(box);
    shop.cli('init', '--no-instructions');
    // Node sets a pipe not to block as soon as it is asked for `process.stdin`.
    const preload = 'data:text/javascript,process.stdin';
    const child = spawn(process.execPath, ['--import', preload, builtCli, 'hook', 'claude-code'], { env: shop.env });
    const [reply, closed] = [text(child.stdout), once(child, 'close')];
    const event = JSON.stringify({ hook_event_name: 'SessionStart', cwd: shop.root, padding: 'x'.repeat(200_000) });
    // More than a pipe holds, so the hook has begun to read by the time that this is written.
    await new Promise((written) => child.stdin.write(event.slice(0, -1), written));
    await setTimeout(300);
    child.stdin.end('}');
    assert.match(await reply, /Bookshop is indexed/);
    assert.deepEqual(await closed, [0, null]);
  });
});
