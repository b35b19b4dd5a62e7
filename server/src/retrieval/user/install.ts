import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { messageOf, UserError } from '../../model/errors';
import type { StateLocation } from '../../model/project';
import { makePrivateFolder } from '../../platform/atomic-file';
import { pathWithin, readTextIfPresent, realPath, statIfPresent } from '../../platform/files';
import { isJsonObject, parseJsonObject } from '../../platform/state-format';
import { redactSecrets } from '../../text/redact';
import { BUILT_IN_NAMES } from '../sources';
import type { SourceInfo } from '../sources/source';
import { codeHashOf } from './allowed';
import { checkedInfo } from './consult';
import { withFrameworkProcess } from './framework-process';
import { type AllowedSource, changeSettings } from './settings';

const GIT_URL = /^(?:(?:https|ssh|file):\/\/|\w[\w.-]*@[\w.-]+:)/;
const CLONE_MS = 120_000;
const LOAD_MS = 10_000;

function clonesOf({ recordsDir }: StateLocation): string {
  return join(recordsDir, 'context-frameworks');
}

/** Fetches a framework if need be, loads it once to check it, and records the user's consent to this very code. */
export async function allowFramework(state: StateLocation, written: string, folder: string): Promise<AllowedSource> {
  const isUrl = GIT_URL.test(written);
  const path = isUrl ? await clone(written, clonesOf(state)) : realPath(resolve(folder, written));
  try {
    const entry = entryOf(path, written);
    const hash = codeHashOf(path);
    const allowed = {
      ...(await describe(entry, written)),
      location: isUrl ? redactSecrets(written) : path,
      path,
      entry,
      hash,
    };
    if (BUILT_IN_NAMES.includes(allowed.name)) {
      throw new UserError('refused', `A built-in framework is called ${allowed.name}.`, 'Give yours another name.');
    }
    await replace(state, (it) => it.name === allowed.name || it.location === allowed.location, [allowed]);
    return allowed;
  } catch (error) {
    removeClone(state, path);
    throw error;
  }
}

export async function removeFramework(state: StateLocation, name: string): Promise<void> {
  await replace(state, (it) => it.name === name, []);
}

async function replace(
  state: StateLocation,
  isOld: (it: AllowedSource) => boolean,
  fresh: AllowedSource[],
): Promise<void> {
  let old: AllowedSource[] = [];
  await changeSettings(state, (settings) => {
    old = settings.allowed.filter(isOld);
    return { ...settings, allowed: [...settings.allowed.filter((it) => !isOld(it)), ...fresh] };
  });
  for (const { path, location } of old) if (location !== path) removeClone(state, path);
}

function removeClone(state: StateLocation, path: string): void {
  if (pathWithin(clonesOf(state), path)) rmSync(path, { recursive: true, force: true });
}

/** `URL#NAME` takes a branch or a tag. The user's own git settings apply, for their credentials. */
async function clone(written: string, parent: string): Promise<string> {
  const [url = '', ref] = written.split('#');
  makePrivateFolder(parent);
  const target = mkdtempSync(join(parent, 'clone-'));
  // Inside a git hook these would point at the project's repository.
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(DIR|WORK_TREE|INDEX_FILE)$/.test(name));
  const env = { ...Object.fromEntries(inherited), GIT_TERMINAL_PROMPT: '0', GIT_ALLOW_PROTOCOL: 'https:ssh:file' };
  const args = ['clone', '--quiet', '--depth=1', ...(ref ? [`--branch=${ref}`] : []), '--', url, target];
  try {
    await promisify(execFile)('git', args, { cwd: parent, env, timeout: CLONE_MS });
    return target;
  } catch (error) {
    rmSync(target, { recursive: true, force: true });
    const reason = /^fatal: (.*)/m.exec(messageOf(error))?.[1] ?? messageOf(error);
    throw new UserError(
      'not-found',
      redactSecrets(`${written} could not be cloned: ${reason}.`),
      'Check the URL and your access.',
    );
  }
}

function entryOf(path: string, written: string): string {
  const { main } = parseJsonObject(readTextIfPresent(join(path, 'package.json'))) ?? {};
  const names = [...(typeof main === 'string' ? [main] : []), 'index.mjs', 'index.js', 'index.cjs'];
  const entry = [path, ...names.map((name) => join(path, name))].find((it) => statIfPresent(it)?.isFile());
  if (entry && pathWithin(path, entry) !== undefined) return entry;
  throw new UserError(
    'not-found',
    `There is no module at ${redactSecrets(written)}.`,
    'Give a JavaScript file, a folder with an index.mjs or a "main" in its package.json, or an https, ssh or file URL of a git repository.',
  );
}

async function describe(entry: string, written: string): Promise<SourceInfo> {
  const signal = AbortSignal.timeout(LOAD_MS);
  try {
    const info = await withFrameworkProcess(entry, signal, (framework) => framework.call('describe'));
    return checkedInfo(info, isJsonObject(info) && Array.isArray(info.methods) ? info.methods : []);
  } catch (error) {
    const reason = signal.aborted ? `it did not load in ${LOAD_MS / 1000} s` : messageOf(error).replace(/\.$/, '');
    const problem = redactSecrets(`${written} is not a context framework: ${reason}.`);
    throw new UserError('configuration', problem, 'Its default export must be one; see docs/context-frameworks.md.');
  }
}
