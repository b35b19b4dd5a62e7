// Runs test/editor/suite inside a real VS Code, against the .vsix of the current dist/. TEST_GREP picks tests.
import { cpSync, existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runTests, runVSCodeCommand } from '@vscode/test-electron';
import { build } from 'esbuild';
import { root } from '../../scripts/paths.mjs';
import { cacheFolder, installChromium, installCodeServer } from './host/install.mjs';
import { createSandbox } from './host/sandbox.mjs';
import { launchWorkbench } from './host/workbench.mjs';

const TIME_LIMIT_MS = 15 * 60_000;

/** The stand-in model is the extension under development, and carries the tests. */
async function bundleSuite(sandbox) {
  const extensionDevelopmentPath = join(sandbox.folder, 'stand-in');
  cpSync(join(root, 'test/editor/stand-in'), extensionDevelopmentPath, { recursive: true });
  const suite = join(root, 'test/editor/suite');
  const entries = readdirSync(suite).filter((file) => file === 'index.ts' || file.endsWith('.test.ts'));
  await build({
    entryPoints: entries.map((file) => join(suite, file)),
    outdir: join(extensionDevelopmentPath, 'out'),
    bundle: true,
    platform: 'node',
    external: ['vscode'],
  });
  return { extensionDevelopmentPath, extensionTestsPath: join(extensionDevelopmentPath, 'out/index.js') };
}

async function runInCodeServer(prefix, browserPath, sandbox, paths) {
  const { page, open, openMultiRoot } = await launchWorkbench({ prefix, browserPath, sandbox });
  page.on('console', (message) => {
    const line = /\[test\] (.*)/s.exec(message.text())?.[1];
    if (line !== undefined) console.log(line);
  });
  let finish;
  await page.exposeFunction('codeAutomationExit', () => finish());
  for (const start of [open, openMultiRoot]) {
    const finished = new Promise((resolve) => (finish = resolve));
    await start(paths);
    await finished;
  }
}

async function runInDesktop(sandbox, paths) {
  const download = { cachePath: join(cacheFolder, 'vscode') };
  const profile = [`--user-data-dir=${sandbox.userData}`, `--extensions-dir=${sandbox.extensions}`];
  await runVSCodeCommand([...profile, '--install-extension', sandbox.vsix], download);
  for (const place of [sandbox.workspace, sandbox.multiRoot]) {
    const launchArgs = [place, ...profile];
    await runTests({ ...download, ...paths, launchArgs, extensionTestsEnv: sandbox.env }).catch(console.error);
  }
}

const prefix = installCodeServer();
const browserPath = prefix && installChromium();
const sandbox = createSandbox();
const resultFile = join(sandbox.folder, 'result.json');
Object.assign(sandbox.env, { TEST_RESULT_FILE: resultFile, TEST_CHECKOUT: root });
const paths = await bundleSuite(sandbox);
setTimeout(() => {
  console.error('The editor suite ran out of time.');
  process.exit(1);
}, TIME_LIMIT_MS);
await (browserPath ? runInCodeServer(prefix, browserPath, sandbox, paths) : runInDesktop(sandbox, paths));

// The workbench reports success when the extension host dies, so only the suite's own result counts.
const results = existsSync(resultFile)
  ? readFileSync(resultFile, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
  : [];
if (results.length < 2) throw new Error('The editor stopped before the suite had finished in both workspaces.');
const [passed, failed] = ['passed', 'failed'].map((field) => results.reduce((sum, result) => sum + result[field], 0));
if (process.env.TEST_COUNTS_FILE) writeFileSync(process.env.TEST_COUNTS_FILE, JSON.stringify({ passed, failed }));
process.exit(passed > 0 && failed === 0 ? 0 : 1);
