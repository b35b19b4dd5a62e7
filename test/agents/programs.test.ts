import assert from 'node:assert/strict';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { programOfHook, shellCommand, spawnable } from '../../server/src/agents/connect/program';
import { launcherScripts, renewLauncher, writeLauncher } from '../../server/src/agents/launcher';
import { initialized } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';

describe('what agents start on Windows', () => {
  it('never begins with a quote, and is recognized again', () => {
    const commands = {
      'C:\\Users\\dev\\ai-context.cmd': 'C:/Users/dev/ai-context.cmd',
      "C:\\My Files\\it's\\ai-context.cmd": `C:/"My Files"/"it's"/ai-context.cmd`,
      'D:\\$work\\ai-context.cmd': "D:/'$work'/ai-context.cmd",
    };
    for (const [program, word] of Object.entries(commands)) {
      const command = shellCommand(program, ['hook', 'gemini'], true);
      assert.equal(command, `${word} hook gemini`);
      assert.equal(programOfHook(`${command}; exit 0`), program.replaceAll('\\', '/'));
    }
  });

  it("has a wrapper only around this machine's launcher", () => {
    assert.deepEqual(spawnable('ai-context', ['serve'], true), { command: 'ai-context', args: ['serve'] });
    assert.deepEqual(spawnable('C:\\ai-context.cmd', ['serve'], true).args, ['/c', 'C:\\ai-context.cmd', 'serve']);
  });

  it("leaves a hook's input to the hook, and a percent sign as it is", () => {
    const script = launcherScripts('C:\\100%\\node.exe', ['cli.js'], true)['ai-context.cmd'];
    assert.match(script, /^chcp 65001 >nul <nul\r$/m);
    assert.ok(script.includes('"C:\\100%%\\node.exe" "cli.js" %*'));
  });
});

describe('an installation', () => {
  const box = useSandbox();

  it("renews an older release's launcher, and leaves a newer one's", () => {
    const path = join(box.stateHome, 'bin/ai-context');
    renewLauncher();
    assert.ok(!fs.existsSync(path));
    writeLauncher();
    const ours = fs.readFileSync(path, 'utf8');
    const of = (version) => ours.replace(/This is for .*/, `This is for ${version}.`);
    for (const [before, after] of [
      [of('0.0.9'), ours],
      [of('10.0.0'), of('10.0.0')],
    ]) {
      fs.writeFileSync(path, before);
      renewLauncher();
      assert.equal(fs.readFileSync(path, 'utf8'), after);
    }
  });

  it('is told of a CLAUDE.md above the project, which hides AGENTS.md', async () => {
    const root = box.gitProject({ 'a.ts': '' }, 'code/shop');
    const engine = await initialized(root);
    await engine.run('init', {});
    const message = async () => (await engine.run('doctor', {})).checks.find(({ id }) => id === 'instructions').message;
    assert.doesNotMatch(await message(), /CLAUDE/);
    fs.writeFileSync(join(dirname(root), 'CLAUDE.md'), 'Be brief.\n');
    assert.match(await message(), /Claude Code does not read AGENTS\.md/);
  });
});
