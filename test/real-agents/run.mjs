// Connects the real Claude Code, Codex and Gemini CLI to a copy of the bookshop, and checks what reaches a scripted model.
import { execFile, execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { dist, root } from '../../scripts/paths.mjs';
import { cacheFolder } from '../editor/host/install.mjs';
import { claude, claudeWithPlugin } from './claude.mjs';
import { codex } from './codex.mjs';
import { gemini } from './gemini.mjs';
import { startModel } from './model.mjs';

const TIME_LIMIT_MS = 120_000;
const [SERVICE, OUTSIDE] = ['api/src/services/orders.ts', 'api/src/db.ts'];
const PRICE = '  return priceCents >= 5000 ? 0 : 450;';

const { values } = parseArgs({
  options: {
    clis: { type: 'string', default: join(cacheFolder, 'agents') },
    'keep-logs': { type: 'string' },
    only: { type: 'string', default: '' },
  },
});
if (Number.parseInt(process.versions.node) < 22) throw new Error('These clients need Node 22 or later.');

/** Returns the command that starts it. */
function install({ name, program = name, package: id, version }) {
  const manifest = join(values.clis, 'node_modules', id, 'package.json');
  const read = () => JSON.parse(readFileSync(manifest, 'utf8'));
  if (!existsSync(manifest) || read().version !== version) {
    mkdirSync(values.clis, { recursive: true });
    execFileSync('npm', ['install', '--prefix', values.clis, `${id}@${version}`], { stdio: 'inherit' });
  }
  const file = join(dirname(manifest), read().bin[program]);
  return /\.[cm]?js$/.test(file) ? [process.execPath, file] : [file];
}

function createProject(folder, client) {
  const [cwd, home] = [join(folder, 'book shop'), join(folder, 'home')];
  cpSync(join(root, 'test/fixtures/bookshop'), cwd, { recursive: true });
  mkdirSync(home);
  // A plugin finds our command on the PATH, where the launcher stands in for it.
  const PATH = [join(folder, 'our state/bin'), dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter);
  const options = {
    cwd,
    env: { PATH, HOME: home, AI_CONTEXT_HOME: join(folder, 'our state') },
    timeout: TIME_LIMIT_MS,
  };
  const cli = (...args) => execFileSync(process.execPath, [join(dist, 'cli.js'), ...args], options);
  execFileSync('git', ['init', '--quiet'], options);
  execFileSync('git', ['add', '.'], options);
  execFileSync(
    'git',
    ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', 'commit', '-qm', 'Start'],
    options,
  );
  cli('init', '--no-instructions');
  cli('knowledge', 'add', '--claim', 'Small orders pay 450 cents.', '--evidence', 'shippingCents');
  cli('scope', 'declare', SERVICE, '--reason', 'Raise the shipping fee');
  cli(client.installPlugin ? 'mcp-config' : 'connect', client.name);
  return options;
}

async function check(client, folder) {
  const [program, ...leading] = install(client);
  const title = client.title ?? client.name;
  const options = createProject(folder, client);
  const textOf = (path) => readFileSync(join(options.cwd, path), 'utf8');
  const before = textOf(OUTSIDE);
  const edit = (path, from, to) =>
    client.read
      ? [client.read(join(options.cwd, path)), client.edit(join(options.cwd, path), from, to)]
      : [client.edit(path, from, to)];
  const turns = [
    client.call('get_blast_radius', { target: 'shippingCents' }),
    ...edit(OUTSIDE, before.split('\n')[0], '// changed'),
    ...edit(SERVICE, PRICE, PRICE.replace('450', '500')),
    client.shell(`grep -rn submitOrder '${options.cwd}/web'`),
    client.shell(`sed -i.old 's#/api/orders#/api/purchases#' '${options.cwd}/api/src/app.ts'`),
    client.say('Shipping now costs 500 cents below the free threshold.'),
  ];
  const model = await startModel(turns);
  Object.assign(options.env, {
    HTTP_PROXY: model.url,
    HTTPS_PROXY: model.url,
    ALL_PROXY: model.url,
    NO_PROXY: '127.0.0.1',
  });
  const run = (...args) => execFileSync(program, [...leading, ...args], options);
  const args = await client.prepare(
    { command: [program, ...leading], run },
    options,
    model.url,
    'Make shippingCents charge 500 cents.',
  );
  const { error, stderr } = await new Promise((done) =>
    execFile(
      program,
      [...leading, ...args],
      { ...options, cwd: join(options.cwd, client.startsIn ?? '') },
      (failure, _, text) => done({ error: failure, stderr: text }),
    ).stdin.end(),
  );
  model.close();

  const [first = '', last = ''] = [model.requests[0], model.requests.at(-1)];
  const results = {
    'runs to its end': !error,
    'lists the skill': (client.listsSkill ?? /ai-context-engine.SKILL\.md/).test(first),
    'gets the orientation and the task': /Bookshop is indexed.*Raise the shipping fee/.test(first),
    'gets context for the prompt': /best first.*shippingCents\(priceCents/.test(first),
    'reaches the MCP server': /Impact of .*POST \/api\/orders/.test(last),
    'is refused an edit outside the scope':
      last.includes('It is outside the declared scope') && textOf(OUTSIDE) === before,
    'may edit inside the scope': textOf(SERVICE).includes('0 : 500'),
    'hears of the claim that turned stale': /Now STALE.*Small orders pay/.test(last),
    'hears where a searched function leads': /submitOrder. reaches .POST \/api\/orders/.test(last),
    'is sent on once for what a shell command broke':
      last.match(/A review of your changes/g) !== null && model.requests.length === turns.length + 1,
  };
  for (const [name, passed] of Object.entries(results))
    console.log(`${passed ? 'ok    ' : 'FAILED'} ${title} ${client.version} ${name}`);
  if (values['keep-logs'])
    cpSync(join(options.env.HOME, client.logs), join(values['keep-logs'], client.logs), { recursive: true });
  if (Object.values(results).every(Boolean)) return rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  writeFileSync(join(folder, 'requests.jsonl'), model.requests.join('\n'));
  console.error(`${stderr}\nThe project and the model's requests are in ${folder}.`);
  process.exitCode = 1;
}

for (const client of [claude, claudeWithPlugin(root), codex, gemini].filter((it) =>
  (it.title ?? it.name).includes(values.only),
))
  await check(client, realpathSync(mkdtempSync(join(tmpdir(), 'ai-context-agents-'))));
