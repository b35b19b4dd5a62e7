import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { readTextIfPresent, statIfPresent } from '../platform/files';
import type { GitCheckout } from '../platform/git';
import { askGitNow } from '../platform/git-environment';
import { MAX_FILE_BYTES } from './file-kinds';

/** The ignore rules that hold in one folder. They are compiled only if a path is tested. */
export class IgnoreRules {
  private compiled: Ignore | undefined;

  constructor(
    /** One ignore file's text, and its folder relative to the top of the checkout. */
    private readonly text: string,
    private readonly folder: string,
    private readonly outer?: IgnoreRules,
  ) {}

  /** All the text that the rules come from. */
  get source(): string {
    return `${this.outer?.source ?? ''}\0${this.text}`;
  }

  /** `path` is relative to the top of the checkout; a folder's ends with `/`. */
  ignores(path: string): boolean {
    return this.matcher().ignores(path);
  }

  /** One matcher for all levels, as a deeper file may take back a folder that a higher one ignores. */
  private matcher(): Ignore {
    if (this.compiled) return this.compiled;
    const matcher = ignore({ ignorecase: process.platform !== 'linux', allowRelativePaths: true });
    if (this.outer) matcher.add(this.outer.matcher());
    for (const line of this.text.split('\n')) {
      const pattern = rebase(line, this.folder);
      if (compiles(pattern)) matcher.add(pattern);
    }
    return (this.compiled = matcher);
  }
}

/** Like git, it follows no link. */
export function readIgnoreFile(folder: string): string {
  const path = join(folder, '.gitignore');
  const stats = statIfPresent(path, { followLinks: false });
  return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? readIfAllowed(path) : '';
}

/** The rules from outside a repository's folder: the user's, the clone's, and those of the folders above it. */
export function outerRules(checkout: GitCheckout | undefined): IgnoreRules {
  if (!checkout) return new IgnoreRules('', '');
  let rules = new IgnoreRules(
    `${readIfAllowed(userIgnoreFile(checkout))}\n${readIfAllowed(join(checkout.commonDir, 'info', 'exclude'))}`,
    '',
  );
  const parts = checkout.inner ? checkout.inner.split('/') : [];
  parts.forEach((_, depth) => {
    const folder = parts.slice(0, depth).join('/');
    rules = new IgnoreRules(readIgnoreFile(join(checkout.top, folder)), folder, rules);
  });
  // A project that was deliberately placed in an ignored folder would otherwise be empty.
  return checkout.inner && rules.ignores(`${checkout.inner}/`) ? new IgnoreRules('', '') : rules;
}

/** Only the user's own settings are asked: a repository's could name any file on the machine. */
function userIgnoreFile({ top }: GitCheckout): string {
  const { XDG_CONFIG_HOME: configHome, GIT_CONFIG_GLOBAL: chosen } = process.env;
  const gitHome = join(configHome || join(homedir(), '.config'), 'git');
  const files = chosen ? [chosen] : [join(gitHome, 'config'), join(homedir(), '.gitconfig')];
  const settings = files.map(readIfAllowed).join('\n');
  // Only git can tell which conditional includes apply. Without any, a scan need not start it.
  const values = /^\s*\[include/im.test(settings)
    ? askGitNow(top, ['config', '--show-scope', '--get-all', 'core.excludesFile'])?.matchAll(/^global\t(.+)/gm)
    : settings.matchAll(/^[ \t]*excludesfile[ \t]*=[ \t]*"?([^"#;\n]+)/gim);
  const named = [...(values ?? [])].at(-1)?.[1]?.trim();
  return named ? resolve(homedir(), named.replace(/^~[\\/]/, '')) : join(gitHome, 'ignore');
}

/** Git, too, goes on without an ignore file that it may not read. */
function readIfAllowed(path: string): string {
  try {
    return readTextIfPresent(path) ?? '';
  } catch {
    return '';
  }
}

function rebase(line: string, folder: string): string {
  if (folder === '' || line.startsWith('#') || /^[!/\s]*$/.test(line)) return line;
  const negation = line.startsWith('!') ? '!' : '';
  const pattern = line.slice(negation.length);
  const isAnchored = pattern.trimEnd().slice(0, -1).includes('/');
  return `${negation}/${folder.replace(/[\\*?[\]]/g, '\\$&')}/${isAnchored ? pattern.replace(/^\//, '') : `**/${pattern}`}`;
}

/** To git a malformed pattern matches nothing; the library may throw on one. */
function compiles(pattern: string): boolean {
  if (!/[[\\]/.test(pattern)) return true;
  try {
    ignore().add(pattern.replace(/^!/, '')).ignores('a');
    return true;
  } catch {
    return false;
  }
}
