import assert from 'node:assert/strict';
import { execFile, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { Engine } from '../../server/src/engine/engine';
import { UserError } from '../../server/src/model/errors';
import { build, builtCli } from '../hosts/built';
import { initialized } from '../tools/indexed';
import { useSandbox, writeFiles } from '../tools/sandbox';

const FILES = {
  'cart.ts': 'export function total() { return 1; }',
  'app.js': "require('express')().get('/cart', () => require('./cart').total());",
};

describe('faults in the state', function () {
  this.timeout(600_000);
  const box = useSandbox();
  let root: string;

  beforeEach(async () => {
    build();
    root = box.gitProject(FILES);
    const engine = await initialized(root);
    await engine.run('knowledge.add', { claim: 'Totals are one.', evidence: ['total'] });
    await engine.run('decision.add', { title: 'One', decision: 'It is one.', evidence: ['total'] });
    await engine.run('start', { goal: 'Sum' });
    await engine.run('change.record', { path: 'cart.ts', reason: 'First' });
    await engine.run('refresh', {});
    engine.close();
    fs.cpSync(box.stateHome, box.path('clean'), { recursive: true });
  });

  function restore() {
    fs.rmSync(box.stateHome, { recursive: true });
    fs.cpSync(box.path('clean'), box.stateHome, { recursive: true });
  }

  function withFault(fault: string, at: number, args: string[]) {
    const env = { ...box.env, FAULT: fault, FAULT_AT: String(at) };
    return spawnSync(process.execPath, ['--require', join(__dirname, '../tools/inject-fault.cjs'), builtCli, ...args], {
      cwd: root,
      env,
      encoding: 'utf8',
    });
  }

  /** A new engine each time, as after a restart. */
  async function ask(name: any, input = {}): Promise<any> {
    const engine = await Engine.open(root);
    return engine.run(name, input).finally(() => engine.close());
  }

  const claims = async () =>
    (await ask('knowledge.list')).items.filter(({ origin }) => origin !== 'derived').map(({ claim }) => claim);
  const COMMANDS: [string, () => Promise<string[]>, string[], string[]][] = [
    [
      'refresh',
      async () => (await ask('callers', { target: 'total' })).items.map(({ path }) => path),
      ['app.js', 'new.ts'],
      ['app.js', 'new.ts'],
    ],
    ['reset', async () => (await ask('routes')).items.map(({ pattern }) => pattern), ['/cart'], ['/cart']],
    ['knowledge add --claim New --evidence app.js', claims, ['Totals are one.'], ['Totals are one.', 'New']],
    [
      'change record app.js --reason New',
      async () => (await ask('why', { target: 'app.js', commits: false })).reasons.map(({ reason }) => reason),
      [],
      ['New'],
    ],
    [
      'task complete',
      async () => (await ask('task.list', { all: true })).items.map(({ status }) => status),
      ['active'],
      ['completed'],
    ],
  ];

  for (const [command, observe, before, after] of COMMANDS) {
    it(`leaves the old state or the new, at whichever write "${command}" is killed or the disk is full`, async () => {
      if (command === 'refresh') writeFiles(root, { 'new.ts': "import { total } from './cart';\ntotal();" });
      const writes = Number(/writes: (\d+)/.exec(withFault('kill', Infinity, command.split(' ')).stderr)?.[1]);
      assert.ok(writes > 2);
      for (let at = 1; at <= writes; at++) {
        for (const fault of at % 3 === 1 ? ['kill', 'ENOSPC'] : ['kill']) {
          restore();
          const { status, stderr } = withFault(fault, at, command.split(' '));
          if (fault === 'ENOSPC' && status !== 0) assert.match(stderr, /disk is full/i);
          const seen = await observe();
          assert.deepEqual(
            seen,
            status === 0 || seen.join() === after.join() ? after : before,
            `${fault} at write ${at}`,
          );
          const { stateDir } = await ask('refresh');
          for (const name of fs.readdirSync(join(stateDir, 'indexes')).filter((it) => it.endsWith('.json')))
            JSON.parse(fs.readFileSync(join(stateDir, 'indexes', name), 'utf8'));
        }
      }
    });
  }

  it('answers from a read-only state also once it is behind', async () => {
    await new Promise((resolve) => setTimeout(resolve, 2600));
    await ask('refresh');
    await ask('query', { task: 'total' });
    for (const command of ['routes', 'query total', 'knowledge list'])
      assert.equal(withFault('EROFS', 1, command.split(' ')).status, 0, command);
    writeFiles(root, { 'app.js': '' });
    assert.equal(JSON.parse(withFault('EROFS', 1, ['routes', '--json']).stdout).total, 0);
    assert.match(withFault('EROFS', 1, ['refresh']).stderr, /read-only/i);
  });

  it('mends or reports each file that is cut off or garbled, and never answers wrongly', async () => {
    const files = fs
      .readdirSync(box.path('clean'), { recursive: true, encoding: 'utf8' })
      .filter((it) => fs.statSync(box.path('clean', it)).isFile());
    assert.ok(files.length > 15);
    const cut = (bytes: Buffer) => bytes.subarray(0, bytes.length >> 1);
    const garbled = (bytes: Buffer) => Buffer.from(bytes.map((byte, at) => (at % 7 === 3 ? byte ^ 0x55 : byte)));
    for (const file of files) {
      for (const damage of [cut, garbled]) {
        restore();
        const path = join(box.stateHome, file);
        fs.writeFileSync(path, damage(fs.readFileSync(path)));
        const isRecord = /(knowledge|decisions|active|changes)[\\/]/.test(file) && !file.includes('derived');
        const outcomes = await Promise.all([
          ask('routes').then(({ items }) => items.length === 1),
          ask('query', { task: 'total' }).then(({ items }) => items[0].path === 'cart.ts'),
          ask('knowledge.list').then(
            ({ items, problems }) => items.some(({ claim }) => claim === 'Totals are one.') || problems.length > 0,
          ),
          ask('why', { target: 'cart.ts', commits: false }).then(
            ({ reasons, problems }) => reasons.length + problems.length > 0,
          ),
          ask('briefing').then(
            ({ goal }) => goal === 'Sum',
            (error) => isRecord && error instanceof UserError,
          ),
        ]);
        assert.deepEqual(outcomes, Array(5).fill(true), `${damage.name} ${file}`);
        if (isRecord)
          assert.deepEqual(
            fs.readFileSync(path),
            damage(fs.readFileSync(box.path('clean', file))),
            `${file} was overwritten`,
          );
      }
    }
  });

  it('loses nothing with two editors, commands and ten hooks at once', async () => {
    const run = (args: string[], input = '') =>
      new Promise((resolve, reject) => {
        execFile(process.execPath, [builtCli, ...args], { cwd: root, env: box.env }, (error, stdout) =>
          error ? reject(error) : resolve(stdout),
        ).stdin?.end(input);
      });
    const editor = async (name: string) => {
      const engine = await Engine.open(root, { longLived: true, watched: true });
      for (let round = 0; round < 15; round++) {
        writeFiles(root, {
          [`${name}.ts`]: `import { total } from './cart';\nexport const ${name}${round} = total();`,
        });
        await engine.update({ changed: [join(root, `${name}.ts`)] });
        await engine.run('task.log', { text: `${name} ${round}` });
        await engine.flushViews();
      }
    };
    const prompt = (session: number) =>
      JSON.stringify({
        hook_event_name: 'UserPromptSubmit',
        session_id: `s${session}`,
        cwd: root,
        prompt: 'Fix cart.ts',
      });
    await Promise.all([
      editor('left'),
      editor('right'),
      ...[1, 2, 3].flatMap((at) => [
        run(['knowledge', 'add', '--claim', `Claim ${at}`, '--evidence', 'total']),
        run(['task', 'log', `command ${at}`]),
        run(['reset']),
      ]),
      ...Array.from({ length: 10 }, (_, session) => run(['hook', 'claude-code'], prompt(session))),
    ]);
    assert.equal((await claims()).length, 4);
    const steps = fs
      .readFileSync((await ask('task.show')).logFile, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    assert.deepEqual(
      steps.map(({ number }) => number),
      steps.map((_, at) => at + 1),
    );
    assert.equal(steps.filter(({ kind }) => kind === 'action').length, 33);
    const graph = await ask('export');
    await ask('reset');
    assert.deepEqual(graph, await ask('export'));
  });

  it('fails, in one line, if its output cannot be written', () => {
    const output = box.path('output');
    fs.writeFileSync(output, '');
    const readOnly = fs.openSync(output, 'r');
    const { status, stderr } = spawnSync(process.execPath, [builtCli, 'routes', '--json'], {
      cwd: root,
      env: box.env,
      stdio: ['ignore', readOnly, 'pipe'],
      encoding: 'utf8',
    });
    fs.closeSync(readOnly);
    assert.equal(status, 1);
    assert.match(stderr, /^error: The output could not be written in full .*\n$/);
  });
});
