import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Edits, reviewable } from './reviewing';

const PYTHON = {
  'kiln.py': `
    class Kiln:
        @property
        def peak_heat(self):
            return 1200

        def shelf_count(self):
            return 4

        @staticmethod
        def make_cold():
            return Kiln()

        def fire(self, cone):
            return cone

        def run(self):
            return self.fire(6)

    def split_code(code):
        maker, serial = code.split('-')
        return maker, serial

    def find_pots(shelf):
        pots = shelf.all()
        return pots

    def logged(job):
        return job
  `,
  'studio.py': `
    from kiln import Kiln, find_pots, logged, split_code

    class GasKiln(Kiln):
        def fire(self, cone):
            return cone + 1

    @logged
    def report(shelf):
        kiln = Kiln.make_cold()
        heat = kiln.peak_heat
        shelves = kiln.shelf_count()
        maker, serial = split_code('a-1')
        last = split_code('a-1')[1]
        pots = find_pots(shelf)
        return heat, shelves, maker, serial, last, len(pots)
  `,
};

const SCRIPTS = {
  'package.json': manifest('express'),
  'kiln.js': `
    export class Kiln {
      get peakHeat() {
        return 1200;
      }
    }

    export const settings = { cone: 6 };

    export function maxShelves() {
      return 4;
    }

    export function listPots(store) {
      return store.pots();
    }

    export function useDoor() {
      return [false, () => true];
    }

    export function guarded(handler) {
      return handler;
    }
  `,
  'studio.js': `
    import { guarded, Kiln, listPots, maxShelves, settings, useDoor } from './kiln.js';

    export const report = guarded((store) => {
      const heat = new Kiln().peakHeat;
      const cone = settings.cone;
      const shelves = maxShelves();
      const pots = listPots(store);
      const names = pots.map((pot) => pot.name);
      const [isOpen, open] = useDoor();
      return { heat, cone, shelves, names, isOpen, open };
    });
  `,
};

const AS_METHOD = ['    @property\n', ''];
const WITH_YEAR = ['return maker, serial', 'return maker, serial, 2020'];
const TAKES_PACE = ['def fire(self, cone)', 'def fire(self, cone, pace)'];
const AS_PAGE = ['return store.pots();', 'return { items: store.pots(), total: 1 };'];

const PYTHON_BREAKS: [string[], string][] = [
  [AS_METHOD, 'error Kiln.peak_heat'],
  [['    def shelf_count', '    @property\n    def shelf_count'], 'error Kiln.shelf_count'],
  [['    @staticmethod\n    def make_cold()', '    def make_cold(self)'], 'error Kiln.make_cold'],
  [[...TAKES_PACE, 'self.fire(6)', 'self.fire(6, 1)'], 'error GasKiln.fire'],
  [WITH_YEAR, 'error split_code'],
  [['return pots', 'return pots, len(pots)'], 'warning find_pots'],
  [['(job):\n    return job', '(level):\n    def wrap(job):\n        return job\n    return wrap'], 'error logged'],
];
const PYTHON_HARMLESS: Edits[] = [
  { 'kiln.py': AS_METHOD, 'studio.py': ['kiln.peak_heat', 'kiln.peak_heat()'] },
  { 'kiln.py': ['@property', '@lazy', 'class Kiln', 'from tools import lazy\n\nclass Kiln'] },
  { 'kiln.py': WITH_YEAR, 'studio.py': ['maker, serial =', 'maker, serial, _ ='] },
  { 'kiln.py': [...TAKES_PACE, 'self.fire(6)', 'self.fire(6, 1)'], 'studio.py': TAKES_PACE },
  { 'kiln.py': ['def fire(self, cone)', 'def fire(self, cone, pace=1)'] },
];

const SCRIPT_BREAKS: [string[], string][] = [
  [['get peakHeat', 'peakHeat'], 'error Kiln.peakHeat'],
  [['{ cone: 6 }', '() => ({ cone: 6 })'], 'error settings'],
  [['function maxShelves() {\n  return 4;\n}', 'const maxShelves = 4;'], 'error maxShelves'],
  [AS_PAGE, 'error listPots'],
  [['[false, () => true]', '{ isOpen: false, open: () => true }'], 'error useDoor'],
  [['(handler) {\n  return handler', '(role) {\n  return (handler) => handler'], 'error guarded'],
];
const SCRIPT_HARMLESS: Edits[] = [
  { 'kiln.js': AS_PAGE, 'studio.js': ['const pots = listPots(store)', 'const { items: pots } = listPots(store)'] },
  { 'kiln.js': ['function maxShelves() {\n  return 4;\n}', 'const maxShelves = () => 4;'] },
  { 'kiln.js': ['[false, () => true]', '[false, () => true, 3]'] },
  {
    'kiln.js': [
      'export const settings = { cone: 6 };',
      'export function settings() {}\nObject.assign(settings, load());',
    ],
  },
  { 'kiln.js': ['function maxShelves() {\n  return 4;\n}', 'const maxShelves = new Proxy({}, { apply: () => 4 });'] },
];

describe('a name that stays, for something that must be used differently', () => {
  const box = useSandbox();

  const languages = [
    { language: 'Python', files: PYTHON, type: 'py', breaks: PYTHON_BREAKS, harmless: PYTHON_HARMLESS },
    { language: 'JavaScript', files: SCRIPTS, type: 'js', breaks: SCRIPT_BREAKS, harmless: SCRIPT_HARMLESS },
  ];
  for (const { language, files, type, breaks, harmless } of languages) {
    it(`breaks its unedited users in ${language}`, async () => {
      const { findings } = await reviewable(box, files);
      for (const [edit, verdict] of breaks) {
        const expected = `${verdict.replace(' ', ' broken-reference ')} @ studio.${type}`;
        assert.deepEqual(await findings({ [`kiln.${type}`]: edit }), [expected]);
      }
    });

    it(`is no finding in ${language} where they follow, or need not`, async () => {
      const { findings } = await reviewable(box, files);
      for (const edits of harmless) assert.deepEqual(await findings(edits), [], JSON.stringify(edits));
    });
  }
});

describe('a CommonJS export that is put into an object', () => {
  const box = useSandbox();

  const FILES = {
    'package.json': manifest('express'),
    'kiln.js': `
      class Kiln {
        static find() {}
      }

      module.exports = Kiln;
    `,
    'builds.js': "const Kiln = require('./kiln');\n\nexports.build = () => new Kiln();\n",
    'finds.js': "const Kiln = require('./kiln');\n\nexports.find = () => Kiln.find();\n",
  };
  const WRAPPED = ['= Kiln', '= { Kiln }'];

  it('breaks those that still take the whole for it', async () => {
    const { findings } = await reviewable(box, FILES);
    assert.deepEqual(await findings({ 'kiln.js': WRAPPED }), [
      'error broken-reference Kiln @ builds.js',
      'error broken-reference find @ finds.js',
    ]);
    const takenApart = ['const Kiln', 'const { Kiln }'];
    assert.deepEqual(await findings({ 'kiln.js': WRAPPED, 'builds.js': takenApart, 'finds.js': takenApart }), []);
  });
});

describe("Python's enums, named tuples and errors", () => {
  const box = useSandbox();

  const FILES = {
    'ware.py': `
      import enum
      from typing import NamedTuple

      class Stage(enum.Enum):
          BISQUE = 1

      class Size(NamedTuple):
          width: int

      class Cracked(Exception):
          def __init__(self, shard_count):
              self.shard_count = shard_count
    `,
    'studio.py': `
      from ware import Cracked, Size, Stage

      def inspect(stage):
          try:
              match stage:
                  case Stage.BISQUE:
                      return Size(3)
          except Cracked as error:
              return error.shard_count
    `,
  };

  it('are held to the cases, calls and handlers that use them', async () => {
    const { findings } = await reviewable(box, FILES);
    const edits = ['BISQUE', 'FIRED', 'width: int', 'width: int\n    height: int', 'self.shard_count', 'self.shards'];
    assert.deepEqual((await findings({ 'ware.py': edits })).sort(), [
      'error broken-reference BISQUE @ studio.py',
      'error broken-reference Size @ studio.py',
      'error broken-reference shard_count @ studio.py',
    ]);
  });
});
