import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Edits, reviewable } from './reviewing';

const FILES = {
  'package.json': manifest('express', '@nestjs/common'),
  'shed/base.py': `
    from shed.errors import IOError

    FAULTS = (IOError,)

    class Tool:
        owner: str

        @classmethod
        def lent_to(cls, who):
            self = cls()
            self.owner = who

        def weigh(self): ...
  `,
  'shed/settings.py': 'STORE = "shed.stores.Shelf"',
  'shed/stores.py': `
    class Shelf:
        depth = 1

    def depth_of(shelf: Shelf):
        return shelf.depth if hasattr(shelf, "depth") else 0
  `,
  'extras.js': 'module.exports = {};',
  'plugins.js': `
    try {
      require('./extras');
    } catch {
      console.log('No extras are installed.');
    }
  `,
  'shed/errors.py': 'IOError = OSError',
  'shed/rake.py': `
    from shed.base import Tool

    class Rake(Tool):
        def weigh(self):
            return super().weigh(), self.owner
  `,
  'shed/recipes.py': 'NAME = "soil.yaml"',
  'shed/templates/soil.yaml': 'kind: clay',
  'shed/recipes/soil.yaml': 'kind: loam',
  'cards.ts': `
    interface Card {
      id: string;
      hardiness: number;
    }

    export function zoneOf(card: Card) {
      const loose = card as any;
      return loose.hardiness;
    }
  `,
  'gate.ts': `
    import { Controller, Get, SetMetadata } from '@nestjs/common';

    const Roles = (...roles: string[]) => SetMetadata('roles', roles);

    @Controller()
    export class Gate {
      @Roles('everyone')
      @Get('hours')
      hours() {}
    }
  `,
  'app.js': `
    function describeBed() {
      const bed = {
        soil: 'clay',
      };
      if (Math.random() > 0.5) return bed;
      return new Promise((done) => done(bed));
    }

    require('express')().get('/bed', async (req, res) => res.json(await describeBed()));
  `,
  'page.js': "export const soil = async () => (await (await fetch('/bed')).json()).soil;",
};

const SOUND: Record<string, Edits> = {
  'a parameter that a call of super gives': {
    'shed/base.py': ['weigh(self)', 'weigh(self, unit)'],
    'shed/rake.py': ['super().weigh()', 'super().weigh("kg")'],
  },
  'a field that loses its annotation, and is still set': { 'shed/base.py': ['    owner: str\n', ''] },
  "an import in whose place Python's own name stands": { 'shed/base.py': ['from shed.errors import IOError', ''] },
  'a file among the templates that has a namesake': { 'shed/templates/soil.yaml': null },
  'a field that is read past its type': { 'cards.ts': ['  hardiness: number;\n', ''] },
  'a field that is asked for before it is read': { 'shed/stores.py': ['depth = 1', 'pass'] },
  'a module that becomes a package': {
    'shed/stores.py': null,
    'shed/stores/__init__.py': 'from .shelf import Shelf',
    'shed/stores/shelf.py': 'class Shelf:\n    depth = 1',
  },
  'a file whose import is only tried': { 'extras.js': null },
  'a role that let everyone in': { 'gate.ts': ["@Roles('everyone')", ''] },
  'a reply that now comes through a promise alone': { 'app.js': ['  if (Math.random() > 0.5) return bed;\n', ''] },
};

describe('a change after which the code is sound', () => {
  const box = useSandbox();

  for (const [name, edits] of Object.entries(SOUND))
    it(`has no error for ${name}`, async () => {
      const findings = await (await reviewable(box, FILES)).findings(edits);
      assert.deepEqual(
        findings.filter((it) => it.startsWith('error')),
        [],
      );
    });
});
