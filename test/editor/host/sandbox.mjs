import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { root } from '../../../scripts/paths.mjs';
import { node } from '../../../scripts/run.mjs';

const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'editor.minimap.enabled': false,
  'files.autoSave': 'off',
  'git.enabled': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  'typescript.validate.enable': false,
};

function commitAll(repository) {
  const git = (...args) => execFileSync('git', args, { cwd: repository, stdio: 'pipe' });
  git('init', '--initial-branch', 'main');
  git('add', '.');
  git(
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.invalid',
    '-c',
    'commit.gpgsign=false',
    'commit',
    '-m',
    'Start',
  );
}

/** A temporary home, editor profile, copy of the two-repository fixture and packaged extension. */
export function createSandbox() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'ai-editor-')));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));
  const [workspace, home, userData, vsix] = ['bookshop', 'home', 'data', 'extension.vsix'].map((name) =>
    join(folder, name),
  );

  cpSync(join(root, 'test/fixtures/bookshop'), workspace, { recursive: true });
  for (const repository of ['api', 'web']) commitAll(join(workspace, repository));
  // The same two repositories, far apart and with no configuration.
  const folders = ['api', 'web'].map((name) => ({ path: join(folder, `${name}-team`, name) }));
  for (const { path } of folders) cpSync(join(workspace, basename(path)), path, { recursive: true });
  const multiRoot = join(folder, 'shop.code-workspace');
  writeFileSync(multiRoot, JSON.stringify({ folders }));
  mkdirSync(home);
  mkdirSync(join(userData, 'User'), { recursive: true });
  writeFileSync(join(userData, 'User/settings.json'), JSON.stringify(SETTINGS));
  if (!node(['scripts/package.mjs', vsix], { stdio: ['ignore', 'ignore', 'inherit'] }))
    throw new Error('Packaging failed.');

  const env = {
    HOME: home,
    CLAUDE_CONFIG_DIR: '',
    CODEX_HOME: '',
    GEMINI_CLI_HOME: '',
    COPILOT_HOME: '',
    APPDATA: home,
    XDG_CONFIG_HOME: home,
    XDG_DATA_HOME: home,
    AI_CONTEXT_HOME: join(home, 'state'),
  };
  return { folder, workspace, multiRoot, userData, vsix, env, extensions: join(folder, 'extensions') };
}
