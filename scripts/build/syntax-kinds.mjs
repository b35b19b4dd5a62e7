import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const USE = /(?<![\w.])(?:ts\.Syntax)?Kind\.(\w+)/g;

/**
 * Writes the numbers of syntax kinds into the walkers of TypeScript's trees. The enum is too large for V8 to treat its
 * members as constants, so a `switch` on a node's kind would otherwise look each of its cases up in a dictionary.
 */
export const inlineSyntaxKinds = {
  name: 'inline-syntax-kinds',
  setup(hooks) {
    hooks.onLoad({ filter: /languages[\\/]typescript[\\/][\w-]+\.ts$/ }, ({ path }) => {
      const { SyntaxKind } = createRequire(import.meta.url)('ts-morph').ts;
      const contents = readFileSync(path, 'utf8').replace(USE, (use, name) => SyntaxKind[name] ?? use);
      return { contents, loader: 'ts' };
    });
  },
};
