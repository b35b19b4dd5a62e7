import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { build, builtCli } from '../hosts/built';
import { useSandbox, writeFiles } from '../tools/sandbox';

const SECRET_FILES = [
  '.env',
  '.ENV.local',
  'certs/Server.PEM',
  '.npmrc',
  'config/Credentials.json',
  'id_rsa',
  'db/backup.sql',
  'legacy/old.ts',
];
const COMMANDS = [
  'init --precise',
  'refresh',
  'doctor',
  'status',
  'query credentials --source',
  'export',
  'check',
  'impact --diff',
  'why app.ts',
  'reflect',
  'knowledge add --claim Open --evidence .env',
  'show .npmrc',
  'change record .env --reason Rotated',
  'scope check --diff',
];

describe('privacy', () => {
  const box = useSandbox();

  it('opens no secret file, runs only git and uses no network, whatever the repository asks for', () => {
    build();
    const root = box.gitProject({
      ...Object.fromEntries(SECRET_FILES.map((path) => [path, 'planted-marker'])),
      'ai-context.yaml': 'exclude: [legacy]\nanalysis: { provider: anthropic }',
      'tsconfig.json': '{ "extends": "./config/Credentials.json" }',
      'AGENTS.md': 'See `.env`.\n@.npmrc\n',
      'app.ts':
        "import './legacy/old'; import keys from './config/Credentials.json'; import './linked';\nexport function start(it) { it.start(keys); }",
    });
    fs.symlinkSync('.env', join(root, 'linked.ts'));
    writeFiles(root, { '.env': 'planted-marker-2' });
    const log = box.path('access.log');
    const env = {
      ...box.env,
      ACCESS_LOG: log,
      ANTHROPIC_API_KEY: 'not-a-key',
      NODE_OPTIONS: `--require ${JSON.stringify(join(__dirname, '../tools/record-access.cjs'))}`,
    };
    for (const command of COMMANDS) {
      const words = command.split(' ');
      const { stdout, stderr, status } = spawnSync(process.execPath, [builtCli, ...words], {
        cwd: root,
        env,
        encoding: 'utf8',
      });
      assert.ok(status === 0 || status === 1, `${command}: ${stderr}`);
      assert.doesNotMatch(stdout + stderr, /planted-marker|--verbose/, command);
    }
    const accesses = [...new Set(fs.readFileSync(log, 'utf8').trim().split('\n'))];
    assert.ok(accesses.includes(`open ${join(root, 'app.ts')}`));
    assert.deepEqual(
      accesses.filter((it) => [...SECRET_FILES, 'linked.ts'].some((path) => it === `open ${join(root, path)}`)),
      [],
    );
    assert.deepEqual(
      accesses.filter((it) => !it.startsWith('open ') && it !== `run ${process.execPath}`),
      ['run git'],
    );
  }).timeout(180_000);
});
