import fs from 'node:fs';
import { join } from 'node:path';
import type { Engine } from '../../engine/engine';
import { stackOf } from '../../engine/session/repositories';
import { withIndex } from '../../engine/session/scratch-index';
import { UserError } from '../../model/errors';
import { writeFileAtomic } from '../../platform/atomic-file';
import { pathWithin, realPath } from '../../platform/files';
import { CONFIG_FILE, findConfigFile } from '../../project/config';
import { withProjectFields } from '../../project/config-edit';

/** One of the fields under `project:` in the configuration. */
export interface ProjectField {
  /** Dotted, such as `commands.test`. */
  key: string;
  label: string;
  /** Its configured or detected value. */
  shown: string;
  /** Undefined for text that does not fit. */
  parse: (text: string) => unknown;
}

const listOf =
  (separator: string) =>
  (text: string): string[] =>
    text
      .split(separator)
      .map((it) => it.trim())
      .filter(Boolean);

export async function currentFields(engine: Engine): Promise<ProjectField[]> {
  const { project } = engine;
  const { config } = project;
  const [repository] = project.repositories;
  const detected = await withIndex(engine, {}, (index) =>
    Promise.resolve(repository && stackOf(project, repository, index)),
  );
  const commands = { ...detected?.commands, ...config.commands };
  const pairs = (text: string): object | undefined => {
    const entries = listOf(',')(text).map(listOf('='));
    return entries.every(({ length }) => length === 2) ? Object.fromEntries(entries) : undefined;
  };
  const budget = (text: string): number | undefined =>
    /^\d{3,6}$/.test(text) && Number(text) >= 100 ? Number(text) : undefined;
  return [
    { key: 'name', label: 'Name', shown: project.name, parse: String },
    ...(['run', 'test', 'build', 'lint'] as const).map((name) => ({
      key: `commands.${name}`,
      label: `Command to ${name}`,
      shown: commands[name] ?? '',
      parse: String,
    })),
    {
      key: 'key_paths',
      label: 'Key paths (name=path, …)',
      shown: Object.entries(config.keyPaths)
        .map((it) => it.join('='))
        .join(', '),
      parse: pairs,
    },
    { key: 'off_limits', label: 'Off limits (glob, …)', shown: config.offLimits.join(', '), parse: listOf(',') },
    {
      key: 'conventions',
      label: 'Conventions (sentence; …)',
      shown: config.conventions.join('; '),
      parse: listOf(';'),
    },
    { key: 'token_budget', label: 'Token budget of a briefing', shown: String(config.tokenBudget), parse: budget },
  ];
}

/** Returns the file's path. */
export async function saveFields({ project }: Engine, values: ReadonlyMap<string, unknown>): Promise<string> {
  const path = realPath(findConfigFile(project.root) ?? join(project.root, CONFIG_FILE));
  const before = fs.existsSync(path) ? fs.readFileSync(path) : Buffer.alloc(0);
  if (pathWithin(project.root, path) === undefined || !Buffer.from(before.toString()).equals(before)) {
    throw new UserError(
      'refused',
      `${path} is outside the project or not UTF-8, and was left alone.`,
      'Edit it by hand.',
    );
  }
  writeFileAtomic(path, await withProjectFields(before.toString(), values), { inProject: true });
  return path;
}
