import assert from 'node:assert/strict';
import fc from 'fast-check';
import { format } from 'prettier';
import { loadParser } from '../../server/src/languages/typescript/parser';

const parse = async (text: string, path = 'a.tsx') => (await loadParser()).parse(path, text);
const symbols = async (text: string, path?: string) => (await parse(text, path)).outline.symbols;

const SAMPLE = `
/** Sums the cart. */
export async function total<T extends Item>(items: T[], { rate = 0.2 }: Options = {}): Promise<number> {
  let sum = 0;
  for (const item of items) if (!item.free && item.kind !== 'gift') sum += (item.price * (1 + rate));
  return items.map(item => <Row key={item.id} label="a b">some long text that a formatter will wrap {sum}</Row>).length;
}
export class Cart { @Input() private readonly state: | 'open' | 'paid' = 'open'; static of(id: string) { return new Cart; } }
`;

describe('TypeScript facts', () => {
  it('walks a chain of assigned exports once', async () => {
    const chain = Array.from({ length: 60 }, (_, at) => `exports.name${at} = `).join('');
    assert.equal((await parse(`${chain}void 0;`, 'a.js')).code.exports.length, 60);
  });

  it('lists every kind of symbol with a name that holds no line', async () => {
    const found = await symbols(`
      export function over(a: string): void;
      export function over(a: unknown) { const inner = () => {}; }
      class Cart { #items = []; constructor(private tax: Tax) {} get size() { return 0; } add = () => {}; }
      interface Tax { rate(): number }
      type Id = string;
      enum Size { S }
      const LIMIT = 3, api = { users: { list() {} } };
      router.get('/a', wrap(async () => {}));
      router.get('/a', () => {});
      export default () => {};`);
    assert.deepEqual(
      found.map(({ kind, qualifiedName }) => `${kind} ${qualifiedName}`),
      [
        'module <module>',
        'function over',
        'function over.inner',
        'class Cart',
        'property Cart.#items',
        'method Cart.constructor',
        'property Cart.tax',
        'property Cart.size',
        'method Cart.add',
        'interface Tax',
        'method Tax.rate',
        'type Id',
        'enum Size',
        'constant LIMIT',
        'constant api',
        'method api.users.list',
        'handler router.get(/a)',
        'handler router.get(/a)~2',
        'function default',
      ],
    );
  });

  it('gives signature, doc comment and range', async () => {
    const { signature, doc, line, endLine, exported } = (await symbols(SAMPLE))[1];
    assert.deepEqual(
      { signature, doc, line, endLine, exported },
      {
        signature: 'async function total<T extends Item>(items: T[], { rate = 0.2 }: Options = {}): Promise<number>',
        doc: 'Sums the cart.',
        line: 3,
        endLine: 7,
        exported: true,
      },
    );
  });

  it('keeps secret-looking values out of the facts', async () => {
    const facts = await parse(
      `const password = 'tr0ub4dor&3';\nconst options = { apiKey: process.env.KEY || 'k9-Zq81xw' };\nconst s = process.env.JWT_SECRET ?? 'hush-hush-42';`,
    );
    assert.doesNotMatch(JSON.stringify(facts), /tr0ub4dor|k9-Zq81xw|hush-hush/);
  });

  it('notes the line of a syntax error', async () => {
    assert.equal((await parse('const a = 1;\nfunction b( {\n')).outline.errorLine, 3);
  });

  it('keeps every fingerprint under any formatting', async () => {
    const fingerprints = async (text: string) => (await symbols(text)).map(({ fingerprint }) => fingerprint);
    const source = SAMPLE.replace('new Cart;', 'new Cart();').replace(' {sum}', '');
    const expected = await fingerprints(source);
    const options = fc.record({
      printWidth: fc.integer({ min: 20, max: 200 }),
      semi: fc.boolean(),
      singleQuote: fc.boolean(),
      jsxSingleQuote: fc.boolean(),
      useTabs: fc.boolean(),
      trailingComma: fc.constantFrom('all' as const, 'none' as const),
      arrowParens: fc.constantFrom('always' as const, 'avoid' as const),
    });
    await fc.assert(
      fc.asyncProperty(options, async (style) => {
        const formatted = await format(source.replace('let sum', '// so far\nlet /* a */ sum'), {
          ...style,
          parser: 'typescript',
        });
        assert.deepEqual(await fingerprints(formatted), expected);
      }),
      { seed: 7, numRuns: 25 },
    );
  });

  for (const [from, to] of [
    ['!item', '~item'],
    ['&&', '||'],
    ['let sum', 'var sum'],
    ['async ', ''],
    ['0.2', '0.3'],
    ['+=', '-='],
    ['item.id', 'item?.id'],
    ['a b', 'ab'],
    ['(1 + rate))', '1 + rate)'],
  ]) {
    it(`changes the fingerprint when ${from} becomes "${to}"`, async () => {
      assert.notEqual((await symbols(SAMPLE.replace(from, to)))[1].fingerprint, (await symbols(SAMPLE))[1].fingerprint);
    });
  }

  it('keeps the shape, but not the fingerprint, of a renamed symbol', async () => {
    const [[, before], [, after]] = [
      await symbols(SAMPLE),
      await symbols(SAMPLE.replace('export async function total', 'async function sum')),
    ];
    assert.equal(after.shape, before.shape);
    assert.notEqual(after.fingerprint, before.fingerprint);
  });
});
