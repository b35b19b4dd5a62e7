import type { Node } from 'jsonc-parser';
import { type PackageInfo, RESOLVING_FIELDS } from '../model/project';
import { hashOf } from '../text/hash';
import { lineCounter } from '../text/line-counter';
import { redactSecrets } from '../text/redact';
import { parsePythonManifest } from './python-packages';

const MANIFEST =
  /(?:^|\/)(?:package\.json|pyproject\.toml|setup\.(?:py|cfg)|Pipfile|(?:[\w.-]+[-_])?requirements[^/]*\.txt|requirements\/[^/]+\.txt)$/i;
const EXACT_SUBPATH = /^\.\/[^*]*[^*/]$/;
const NPM_SECTIONS = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];

export function isManifest(path: string): boolean {
  return MANIFEST.test(path);
}

/** Undefined if the file is no manifest, or too broken to say anything. `text` has `\n` line ends. */
export async function parseManifest(repo: string, path: string, text: string): Promise<PackageInfo | undefined> {
  if (!isManifest(path)) return undefined;
  const ecosystem = /\.json$/i.test(path) ? 'npm' : 'python';
  const parsed = ecosystem === 'npm' ? await parsePackageJson(text) : await parsePythonManifest(path, text);
  if (!parsed) return undefined;
  const dependencies = new Map<string, PackageInfo['dependencies'][number]>();
  for (const { name, range, line } of parsed.dependencies) {
    // A range may be a URL with a token in it.
    if (!dependencies.has(name)) dependencies.set(name, { name, range: redactSecrets(range), line });
  }
  const { name, ...rest } = parsed;
  return { repo, path, ecosystem, ...(name && { name }), ...rest, dependencies: [...dependencies.values()] };
}

async function parsePackageJson(
  text: string,
): Promise<Pick<PackageInfo, 'name' | 'entryPoints' | 'subpaths' | 'dependencies'> | undefined> {
  const { findNodeAtLocation, getNodeValue, parseTree } = await import('jsonc-parser');
  const tree = parseTree(text, [], { allowTrailingComma: true });
  if (tree?.type !== 'object') return undefined;
  const lineAt = lineCounter(text);
  const dependencies = NPM_SECTIONS.flatMap((section) => findNodeAtLocation(tree, [section])?.children ?? []).flatMap(
    (property) => {
      const [name, range] = property.type === 'property' ? (property.children ?? []).map(stringOf) : [];
      return name && range !== undefined ? [{ name, range, line: lineAt(property.offset) }] : [];
    },
  );
  const fields = getNodeValue(tree) as Record<string, unknown>;
  return { name: stringOf(findNodeAtLocation(tree, ['name'])), ...entryPointsOf(fields), dependencies };
}

function entryPointsOf(fields: Record<string, unknown>): Pick<PackageInfo, 'entryPoints' | 'subpaths'> {
  const hashOfFields = (values: typeof fields): string =>
    hashOf(JSON.stringify(RESOLVING_FIELDS.map((field) => values[field])));
  const entries = Object.entries(fields.exports ?? {});
  const isBySubpath = typeof fields.exports === 'object' && entries.every(([key]) => key.startsWith('.'));
  if (!isBySubpath) return { entryPoints: hashOfFields(fields) };
  const exact = entries.filter(([key]) => EXACT_SUBPATH.test(key));
  const others = entries.filter(([key]) => !EXACT_SUBPATH.test(key));
  return {
    entryPoints: hashOfFields({ ...fields, exports: others }),
    subpaths: Object.fromEntries(exact.map(([key, target]) => [key, hashOf(JSON.stringify(target))])),
  };
}

function stringOf(node: Node | undefined): string | undefined {
  return node?.type === 'string' ? (node.value as string) : undefined;
}
