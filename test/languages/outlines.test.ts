import assert from 'node:assert/strict';
import { languageOf } from '../../server/src/languages/file-kinds';
import { parserFor } from '../../server/src/languages/parsers';
import { openInitialized } from '../tools/knowledge';
import { useSandbox } from '../tools/sandbox';

/** Each declares a truck that can be unloaded, and gives back `load - 1`. */
const SAMPLES = {
  'truck.go': {
    text: `
      package fleet

      const MaxLoad = 40

      type Truck struct {
        load int
      }

      // Empties the truck.
      func (t *Truck) Unload(load int) int {
        return load - 1
      }
    `,
    symbols: ['constant MaxLoad', 'class Truck', 'property Truck.load', 'method Truck.Unload'],
    signature: 'func (t *Truck) Unload(load int) int',
  },
  'Truck.java': {
    text: `
      package fleet;

      public class Truck {
        private int load;

        Truck() {}

        /** Empties the truck. */
        @Deprecated
        public int unload(int load) {
          return load - 1;
        }
      }
    `,
    symbols: ['class Truck', 'property Truck.load', 'method Truck.constructor', 'method Truck.unload'],
    signature: 'public int unload(int load)',
  },
  'Truck.cs': {
    text: `
      namespace Fleet;

      public class Truck
      {
          public int Load { get; set; }

          /// <summary>Empties the truck.</summary>
          public int Unload(int load)
          {
              return load - 1;
          }
      }
    `,
    symbols: ['class Truck', 'property Truck.Load', 'method Truck.Unload'],
    signature: 'public int Unload(int load)',
  },
  'truck.rb': {
    text: `
      class Truck
        MAX_LOAD = 40

        # Empties the truck.
        def unload(load)
          load - 1
        end
      end
    `,
    symbols: ['class Truck', 'constant Truck.MAX_LOAD', 'method Truck.unload'],
    signature: 'def unload(load)',
  },
  'Truck.php': {
    text: `<?php
      class Truck
      {
          private int $load = 0;

          /** Empties the truck. */
          public function unload(int $load): int
          {
              return $load - 1;
          }
      }
    `,
    symbols: ['class Truck', 'property Truck.load', 'method Truck.unload'],
    signature: 'public function unload(int $load): int',
  },
  'truck.rs': {
    text: `
      pub struct Truck {
          load: u32,
      }

      impl Truck {
          /// Empties the truck.
          #[inline]
          pub fn unload(&self, load: u32) -> u32 {
              load - 1
          }
      }
    `,
    symbols: ['class Truck', 'property Truck.load', 'method Truck.unload'],
    signature: 'pub fn unload(&self, load: u32) -> u32',
  },
};

async function symbolsOf(path: string, text: string) {
  const parser = await parserFor(languageOf(path));
  return parser.parse(path, text).outline.symbols.slice(1);
}

for (const [path, { text, symbols, signature }] of Object.entries(SAMPLES)) {
  describe(`the outline of ${path}`, () => {
    const box = useSandbox();
    const target = `${path}#${symbols.at(-1).split(' ')[1]}`;

    it('has each declaration, with its signature and documentation', async () => {
      const found = await symbolsOf(path, text);
      assert.deepEqual(
        found.map(({ kind, qualifiedName }) => `${kind} ${qualifiedName}`),
        symbols,
      );
      assert.deepEqual([found.at(-1).signature, found.at(-1).doc], [signature, 'Empties the truck.']);
    });

    it('keeps a claim through layout and comments, but not through a change of code', async () => {
      const { project, record, replace, status } = await openInitialized(box.project({ [path]: text }));
      const id = await record(target);
      replace(path, 'load - 1', 'load   -   1');
      replace(path, 'Empties', 'Clears');
      assert.equal(await status(id), 'ACTIVE');
      replace(path, '-   1', '- 2');
      assert.equal(await status(id), 'STALE');
      assert.equal((await project.check({})).items.length, 1);
    });

    it('says that its callers are not linked', async () => {
      const { project } = await openInitialized(box.project({ [path]: text }));
      const { items, unresolved } = await project.callers({ target });
      assert.deepEqual(items, []);
      assert.match(JSON.stringify(unresolved.unlinked), /Go|Java|C#|Ruby|PHP|Rust/);
    });
  });
}
