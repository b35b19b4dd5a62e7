import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Reviewable, reviewable } from './reviewing';

const FILES = {
  'package.json': manifest('zod'),
  'kiln.ts': `
    import { z } from 'zod';

    export const env = z.object({ KILN_HOST: z.string() }).parse(process.env);

    export type Firing = { cone: number; hours: number };

    export function load() {
      return { shelves: 3, weight: 40 };
    }

    export function isCool(kiln: string) {
      return kiln !== '';
    }
  `,
  'studio.ts': `
    import { env, type Firing, isCool, load } from './kiln';

    export const host = () => env.KILN_HOST;
    export const coneOf = (firing: Firing) => firing.cone;
    export const shelves = () => load().shelves;
    export const weight = () => load().weight ?? load().mass;

    export function open(kiln: string) {
      if (!isCool(kiln)) throw new Error('Too hot');
    }
  `,
  'glazes.py': `
    from enum import Enum
    from typing import TypedDict

    from pydantic import BaseModel

    LIMITS = {"coats": 3}


    class Finish(str, Enum):
        MATTE = "matte"


    class Batch(TypedDict):
        grams: int


    class Recipe(BaseModel):
        name: str


    def mix(base, sieve=True, **additives):
        return additives


    def dip(pot, seconds):
        return pot


    def stir(bucket):
        return bucket


    def weigh(bucket):
        return 1
  `,
  'bench.py': `
    from functools import partial

    from glazes import LIMITS, Batch, Finish, Recipe, dip, mix, stir, weigh

    quick_dip = partial(dip, seconds=1)


    def prepare(batch: Batch):
        stir(batch)
        mix(batch["grams"], sieve=False)
        return Recipe(name="celadon"), Finish.MATTE, LIMITS["coats"]


    def readings(bucket):
        return [
            0,
            # The scale is slow.
            weigh(bucket)
        ]
  `,
};

const CASES: [what: string, path: string, edit: string[], expected: string[]][] = [
  ['a key of a result is renamed', 'kiln.ts', ['shelves:', 'racks:'], ['error']],
  ['a key of a result is taken away', 'kiln.ts', ['shelves: 3, ', ''], ['warning']],
  ['the reader of a renamed key falls back on the new one', 'kiln.ts', ['weight:', 'mass:'], ['warning']],
  ["a key of a type's alias is renamed", 'kiln.ts', ['cone:', 'heat:'], ['error']],
  ["a variable is renamed in the environment's schema", 'kiln.ts', ['KILN_HOST', 'OVEN_HOST'], ['error']],
  ['a function that is tested becomes async', 'kiln.ts', ['function isCool', 'async function isCool'], ['error']],
  ["a dictionary's key is renamed", 'glazes.py', ['"coats"', '"layers"'], ['error']],
  ['a member of an enum of strings is renamed', 'glazes.py', ['MATTE', 'SATIN'], ['error']],
  ["a typed dictionary's key is renamed", 'glazes.py', ['grams', 'ounces'], ['error']],
  ['a model gains a required field', 'glazes.py', ['name: str', 'name: str\n    cone: int'], ['error']],
  [
    'a model gains a field with an alias',
    'glazes.py',
    ['name: str', 'name: str\n    cone: int = Field(alias="name")', 'import BaseModel', 'import BaseModel, Field'],
    ['warning'],
  ],
  ['the old name of a parameter falls into the other keywords', 'glazes.py', ['sieve', 'strain'], ['warning']],
  ["a partial's keyword is renamed", 'glazes.py', ['seconds', 'duration'], ['error']],
  ['a partial lacks an argument that may come later', 'glazes.py', ['pot, seconds', 'pot, seconds, depth'], []],
  ['a statement throws a coroutine away', 'glazes.py', ['def stir', 'async def stir'], ['error']],
  ['a coroutine is put in a list', 'glazes.py', ['def weigh', 'async def weigh'], ['warning']],
];

describe('how sure the review is of a broken use', () => {
  const box = useSandbox();
  let project: Reviewable;
  beforeEach(async () => {
    project = await reviewable(box, FILES);
  });

  for (const [what, path, edit, expected] of CASES) {
    it(`gives ${expected[0] ?? 'nothing'} where ${what}`, async () => {
      const findings = await project.findings({ [path]: edit });
      assert.deepEqual(
        findings.map((it) => it.replace(/ broken-reference.*/, '')),
        expected,
      );
    });
  }
});
