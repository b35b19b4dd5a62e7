// Connects the real Codex and Gemini CLIs to a copy of the bookshop, and checks what reaches a scripted model.
import { execFile, execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { dist, root } from '../../scripts/paths.mjs';
import { cacheFolder } from '../editor/host/install.mjs';
import { codex } from './codex.mjs';
import { gemini } from './gemini.mjs';
import { startModel } from './model.mjs';

const TIME_LIMIT_MS = 120_000;
const [SERVICE, OUTSIDE] = ['api/src/services/orders.ts', 'api/src/db.ts'];
const PRICE = '  return priceCents >= 5000 ? 0 : 450;';

const { values } = parseArgs({
  options: { clis: { type: 'string', default: join(cacheFolder, 'agents') }, 'keep-logs': { type: 'string' } },
});
if (Number.parseInt(process.versions.node) < 22) throw new Error('These clients need Node 22 or later.');

function install({ name, package: id, version }) {
  const manifest = join(values.clis, 'node_modules', id, 'package.json');
  const read = () => JSON.parse(readFileSync(manifest, 'utf8'));
  if (!existsSync(manifest) || read().version !== version) {
    mkdirSync(values.clis, { recursive: true });
    execFileSync('npm', ['install', '--prefix', values.clis, `${id}@${version}`], { stdio: 'inherit' });
  }
  return join(dirname(manifest), read().bin[name]);
}

function createProject(folder, client) {
  const [cwd, home] = [join(folder, 'book shop'), join(folder, 'home')];
  cpSync(join(root, 'test/fixtures/bookshop'), cwd, { recursive: true });
  mkdirSync(home);
  const PATH = [dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter);
  const options = {
    cwd,
    env: { PATH, HOME: home, AI_CONTEXT_HOME: join(folder, 'our state') },
    timeout: TIME_LIMIT_MS,
  };
  const cli = (...args) => execFileSync(process.execPath, [join(dist, 'cli.js'), ...args], options);
  execFileSync('git', ['init', '--quiet'], options);
  cli('init', '--no-instructions');
  cli('knowledge', 'add', '--claim', 'Small orders pay 450 cents.', '--evidence', 'shippingCents');
  cli('scope', 'declare', SERVICE, '--reason', 'Raise the shipping fee');
  cli('connect', client.name);
  return options;
}

async function check(client, folder) {
  const script = install(client);
  const options = createProject(folder, client);
  const textOf = (path) => readFileSync(join(options.cwd, path), 'utf8');
  const before = textOf(OUTSIDE);
  const model = await startModel([
    client.call('get_blast_radius', { target: 'shippingCents' }),
    client.edit(OUTSIDE, before.split('\n')[0], '// changed'),
    client.edit(SERVICE, PRICE, PRICE.replace('450', '500')),
    client.say('Shipping now costs 500 cents below the free threshold.'),
  ]);
  Object.assign(options.env, {
    HTTP_PROXY: model.url,
    HTTPS_PROXY: model.url,
    ALL_PROXY: model.url,
    NO_PROXY: '127.0.0.1',
  });
  const args = await client.prepare(script, options, model.url, 'Make shippingCents charge 500 cents.');
  const { error, stderr } = await new Promise((done) =>
    execFile(process.execPath, [script, ...args], options, (failure, _, text) =>
      done({ error: failure, stderr: text }),
    ).stdin.end(),
  );
  model.close();

  const [first = '', last = ''] = [model.requests[0], model.requests.at(-1)];
  const results = {
    'runs to its end': !error,
    'lists the skill': /ai-context-engine.SKILL\.md/.test(first),
    'gets the orientation and the task': /Bookshop is indexed.*Raise the shipping fee/.test(first),
    'gets context for the prompt': /best first.*shippingCents\(priceCents/.test(first),
    'reaches the MCP server': /Impact of .*POST \/api\/orders/.test(last),
    'is refused an edit outside the scope':
      last.includes('It is outside the declared scope') && textOf(OUTSIDE) === before,
    'may edit inside the scope': textOf(SERVICE).includes('0 : 500'),
    'hears of the claim that turned stale': /Now STALE.*Small orders pay/.test(last),
  };
  for (const [name, passed] of Object.entries(results))
    console.log(`${passed ? 'ok    ' : 'FAILED'} ${client.name} ${client.version} ${name}`);
  if (values['keep-logs'])
    cpSync(join(options.env.HOME, client.logs), join(values['keep-logs'], client.logs), { recursive: true });
  if (Object.values(results).every(Boolean)) return rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  writeFileSync(join(folder, 'requests.jsonl'), model.requests.join('\n'));
  console.error(`${stderr}\nThe project and the model's requests are in ${folder}.`);
  process.exitCode = 1;
}

for (const client of [codex, gemini])
  await check(client, realpathSync(mkdtempSync(join(tmpdir(), 'ai-context-agents-'))));
