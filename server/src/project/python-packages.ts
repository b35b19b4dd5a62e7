import type { PackageInfo } from '../model/project';
import { isJsonObject } from '../platform/state-format';
import { lineCounter } from '../text/line-counter';

type Manifest = Pick<PackageInfo, 'name' | 'dependencies'>;
type Requirement = { name: string; range: string };

/** `pyproject.toml`, setuptools' files, a `Pipfile` or a requirements file. Names are normalized as PyPI does: `Flask_Login` is `flask-login`. */
export async function parsePythonManifest(path: string, text: string): Promise<Manifest | undefined> {
  if (/\.txt$/i.test(path)) return { dependencies: requirementsByLine(text, 1) };
  if (/\.(cfg|py)$/i.test(path)) {
    const dependencies = /\.py$/i.test(path) ? requirementsOfSetupScript(text) : requirementsOfSetupConfig(text);
    // Many only configure tools, or read their list from another file.
    return dependencies.length > 0 ? { dependencies } : undefined;
  }
  const { parse } = await import('smol-toml');
  const file: unknown = parse(text);
  const poetry = at(file, 'tool', 'poetry');
  const lists = [
    at(file, 'project', 'dependencies'),
    ...valuesOf(at(file, 'project', 'optional-dependencies')),
    ...valuesOf(at(file, 'dependency-groups')),
    at(file, 'tool', 'uv', 'dev-dependencies'),
    ...valuesOf(at(file, 'tool', 'pdm', 'dev-dependencies')),
  ];
  const tables = [
    at(poetry, 'dependencies'),
    at(poetry, 'dev-dependencies'),
    ...valuesOf(at(poetry, 'group')).map((group) => at(group, 'dependencies')),
    at(file, 'packages'),
    at(file, 'dev-packages'),
  ];
  // The parser keeps no positions, so each entry is looked up by its text.
  const lines = text.split('\n').map((line) => line.trim());
  const lineOf = (test: (line: string) => boolean): number =>
    Math.max(
      0,
      lines.findIndex((line) => !line.startsWith('#') && test(line)),
    ) + 1;

  const dependencies: Manifest['dependencies'] = [];
  for (const entry of lists.flat()) {
    if (typeof entry !== 'string') continue;
    const requirement = parseRequirement(entry);
    const start = entry.split(/["']/)[0] ?? entry;
    const holdsEntry = (line: string): boolean =>
      !/^(?:name|description|keywords)\b/.test(line) &&
      line.split(/\\?["']/).some((part, index) => index > 0 && part === start);
    if (requirement) dependencies.push({ ...requirement, line: lineOf(holdsEntry) });
  }
  for (const [key, value] of tables.flatMap((table) => (isJsonObject(table) ? Object.entries(table) : []))) {
    const range = [value, at(value, 'version'), at(value, 'path'), at(value, 'git')].find(
      (option) => typeof option === 'string',
    );
    const line = lineOf(
      (option) => option.split('=')[0]?.trim().replace(/["']/g, '') === key || option.endsWith(`dependencies.${key}]`),
    );
    if (key !== 'python') dependencies.push({ name: normalizeName(key), range: range ?? '*', line });
  }
  const name = at(file, 'project', 'name') ?? at(poetry, 'name');
  return { name: typeof name === 'string' ? normalizeName(name) : undefined, dependencies };
}

function requirementsByLine(text: string, firstLine: number): Manifest['dependencies'] {
  return text.split('\n').flatMap((line, index) => {
    const requirement = parseRequirement(line.replace(/(?:^|\s)#.*/, ''));
    return requirement ? [{ ...requirement, line: firstLine + index }] : [];
  });
}

function requirementsOfSetupConfig(text: string): Manifest['dependencies'] {
  const match = /^install[_-]requires[ \t]*[=:](.*(?:\n(?:[ \t#].*)?$)*)/m.exec(text);
  return match ? requirementsByLine(match[1] ?? '', lineCounter(text)(match.index)) : [];
}

/** The script is never run, so only a list that is written out counts: in place, or under a name. */
function requirementsOfSetupScript(text: string): Manifest['dependencies'] {
  const name = /\binstall_requires\s*=\s*(\w+)\s*[,)]/.exec(text)?.[1] ?? 'install_requires';
  const start = new RegExp(String.raw`\b${name}\s*=\s*[[(]`).exec(text);
  if (!start) return [];
  const offset = start.index + start[0].length;
  const lineAt = lineCounter(text);
  const dependencies: Manifest['dependencies'] = [];
  for (const token of text.slice(offset).matchAll(/#.*|(["'])(.*?)\1|[^\s,]/g)) {
    const [written, quote, entry = ''] = token;
    if (!quote && !written.startsWith('#')) break;
    const requirement = parseRequirement(entry);
    if (requirement) dependencies.push({ ...requirement, line: lineAt(offset + token.index) });
  }
  return dependencies;
}

/** One line of PEP 508, or pip's `URL#egg=name`. */
function parseRequirement(line: string): Requirement | undefined {
  const text = line.trim();
  const egg = /(\S+)#egg=([\w.-]+)/.exec(text.slice(0, 2000));
  if (egg) return { name: normalizeName(egg[2] ?? ''), range: egg[1] ?? '' };
  const [, name, rest = ''] = /^([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*($|[<>=!~@(;\\].*)/.exec(text) ?? [];
  const range = rest
    .replace(/(?:;|\s--|\\$).*/, '')
    .replace(/^@|[()]/g, '')
    .trim();
  return name ? { name: normalizeName(name), range: range || '*' } : undefined;
}

function normalizeName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}

function at(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (isJsonObject(inner) ? inner[key] : undefined), value);
}

function valuesOf(table: unknown): unknown[] {
  return isJsonObject(table) ? Object.values(table) : [];
}
