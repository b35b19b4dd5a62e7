import { posix } from 'node:path';
import { isJsonObject } from '../../platform/state-format';
import type { FileTree } from '../file-tree';
import { type CompilerPaths, parseJson, readJson } from './tsconfig';

const BUNDLER_CONFIGS = ['vite', 'vitest', 'webpack', 'svelte', 'nuxt', 'vue', 'astro'].flatMap((tool) =>
  ['ts', 'js', 'mts', 'mjs', 'cjs'].map((extension) => `${tool}.config.${extension}`),
);
const IMPORT_MAPS = ['deno.json', 'deno.jsonc', 'import_map.json'];
const ALIAS_BLOCK = /\balias\s*:\s*(\{[^{}]*\}|\[[^[\]]*\])/g;
/** `name: resolve(root, 'src/x')`, or `find: 'name', replacement: ...`. The folder is the first text of the value. */
const ALIAS =
  /(?:find\s*:\s*)?["']?([@~#$\w][\w/@$-]*)["']?\s*(?:,\s*replacement\s*)?:\s*(?!["'][^"']*["']\s*,\s*replacement)[^"'`\n]*["'`]([^"'`]+)["'`]/g;

export function declaresAliases(path: string): boolean {
  return [...BUNDLER_CONFIGS, ...IMPORT_MAPS].includes(posix.basename(path));
}

/** All that is read of a file that `declaresAliases`. */
export function aliasSettingsIn(path: string, text: string): unknown {
  return IMPORT_MAPS.includes(posix.basename(path)) ? parseJson(text)?.imports : text.match(ALIAS_BLOCK);
}

/** The aliases of bundlers and import maps. A configuration is never run, so only those written plainly are found. */
export class Aliases {
  private readonly byFolder = new Map<string, CompilerPaths>();

  constructor(private readonly tree: FileTree) {}

  nearest(folder: string): CompilerPaths {
    let found = this.byFolder.get(folder);
    if (!found) {
      const patterns = this.declaredIn(folder).flatMap(([name, target]): [string, string[]][] => {
        const [from, to] = [name, target.replace(/^\//, './')].map((it) => it.replace(/\/\*?$|\$$/, '')) as [
          string,
          string,
        ];
        return [
          [from, [to]],
          [`${from}/*`, [`${to}/*`]],
        ];
      });
      const parent = posix.dirname(folder);
      const isTop = parent === folder || !this.tree.locate(parent);
      found = patterns.length > 0 ? { paths: { from: folder, patterns } } : isTop ? {} : this.nearest(parent);
      this.byFolder.set(folder, found);
    }
    return found;
  }

  private declaredIn(folder: string): [name: string, target: string][] {
    const present = (names: string[]): string[] =>
      names.map((it) => `${folder}/${it}`).filter((it) => this.tree.keyAt(it));
    const mapped = present(IMPORT_MAPS).flatMap((file) => {
      const imports = readJson(this.tree, file)?.imports;
      return Object.entries(isJsonObject(imports) ? imports : {}).filter(
        (it): it is [string, string] => typeof it[1] === 'string',
      );
    });
    const blocks = present(BUNDLER_CONFIGS).flatMap((file) => this.tree.read(file)?.match(ALIAS_BLOCK) ?? []);
    const written = blocks.flatMap((block) => [...block.replace(/^alias\s*:/, '').matchAll(ALIAS)]);
    return [...mapped, ...written.map(([, name = '', target = '']): [string, string] => [name, target])];
  }
}
