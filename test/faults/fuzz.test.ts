import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import {
  fromColonSyntax,
  fromConverterSyntax,
  fromRegularExpression,
} from '../../server/src/frameworks/shared/routing/patterns';
import { referencesIn } from '../../server/src/knowledge/documents/references';
import { parserFor } from '../../server/src/languages/parsers';
import { indexed } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';

const SHOP = join(__dirname, '../fixtures/bookshop');
const SAMPLES = {
  sql: 'CREATE TABLE "a"."b" (id int primary key, c text references d(e)); -- x\nALTER TABLE b RENAME COLUMN c TO `f`, DROP g; DO $$ begin end $$; /* y */',
  prisma:
    'model A {\n  id Int @id @map("x")\n  b B[] @relation("r", fields: [id], references: [id])\n  @@map("as")\n}\nenum E { X }',
  vue: '<template><p a="b"/></template>\n<script setup lang="ts">\nconst a = f(1);\n</script><!-- c -->',
  python:
    'from .a import b as c\n@r.get(f"/{x}")\nasync def f(a: int = 1, *b, **k) -> list[A]:\n    for i in [1]: yield {i: c(a)}\nclass A(B, table=True):\n    x = lambda: 1',
  typescript: fs.readFileSync(join(SHOP, 'api/src/services/orders.ts'), 'utf8'),
};

/** The sample with pieces cut out, repeated and put in. */
const mutations = (sample: string) =>
  fc
    .array(
      fc.tuple(
        fc.nat(sample.length),
        fc.nat(12),
        fc.oneof(fc.constantFrom(...'(){}[]"\'`$@;,\n*/-\\<>:'.split('')), fc.string({ unit: 'binary', maxLength: 3 })),
      ),
      { maxLength: 8 },
    )
    .map((edits) =>
      edits.reduce((text, [at, length, insert]) => text.slice(0, at) + insert + text.slice(at + length), sample),
    );

describe('fuzzing', () => {
  const box = useSandbox();

  for (const [language, sample] of Object.entries(SAMPLES)) {
    it(`reads any damaged ${language}`, async () => {
      const parser = await parserFor(language);
      const extension = { typescript: 'ts', python: 'py' }[language] ?? language;
      fc.assert(
        fc.property(mutations(sample), (text) => assert.ok(parser!.parse(`a.${extension}`, text).outline.fingerprint)),
        { seed: 5, numRuns: 600 },
      );
    });
  }

  for (const [language, path] of [
    ['typescript', 'a.ts'],
    ['python', 'a.py'],
  ]) {
    it(`numbers the bindings and calls of any ${language} alike, with details or without`, async () => {
      const parser = await parserFor(language);
      const numbered = (text: string, withDetails: boolean) => {
        const { bindings, calls, scopes } = parser.parse(path, text, { withDetails }).code;
        return [bindings.map(({ name }) => name), calls.map(({ line }) => line), scopes.length];
      };
      fc.assert(
        fc.property(mutations(SAMPLES[language]), (text) =>
          assert.deepEqual(numbered(text, true), numbered(text, false)),
        ),
        { seed: 5, numRuns: 200 },
      );
    });
  }

  it('links any damaged code', async () => {
    const files = Object.entries({
      ts: SAMPLES.typescript,
      py: SAMPLES.python,
      sql: SAMPLES.sql,
      prisma: SAMPLES.prisma,
    }).flatMap(([extension, sample]) =>
      fc.sample(mutations(sample), { seed: 9, numRuns: 100 }).map((text, at) => [`f${at}.${extension}`, text]),
    );
    const index = await (await indexed(box, Object.fromEntries(files))).index();
    assert.deepEqual(
      index.skipped().filter(({ reason }) => reason !== 'binary file'),
      [],
    );
  });

  it('reads any document and any route pattern', () => {
    const sample =
      'See `src/a.ts`, [b](./b/(c)/[id].md) and `GET /a/:id(\\d+)/{b:path}/<int:c>/(?P<d>[^/]+)$`; `npm run x`.\n```\npnpm -F a b\n```';
    fc.assert(
      fc.property(mutations(sample), (text) => {
        for (const { text: found, line, column } of referencesIn(text))
          assert.ok(text.split('\n')[line - 1].startsWith(found, column - 1));
        for (const convert of [fromColonSyntax, fromConverterSyntax, fromRegularExpression])
          assert.equal(typeof convert(text), 'string');
      }),
      { seed: 5, numRuns: 1000 },
    );
  });
});
