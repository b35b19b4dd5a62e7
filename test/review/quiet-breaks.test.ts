import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const JAVASCRIPT = {
  'package.json': JSON.stringify({
    ...JSON.parse(manifest('express', '@prisma/client')),
    scripts: { sow: 'node scripts/sow.js' },
  }),
  'scripts/sow.js': 'console.log(1);',
  'schema.prisma': 'model Bed {\n  id Int @id\n  ownerId Int\n}',
  'beds.js': `
    import { PrismaClient } from '@prisma/client';

    const db = new PrismaClient();
    class ForbiddenError extends Error {}

    function assertGardener(user) {
      if (!user.isGardener) throw new ForbiddenError();
    }

    export function clear(who, id) {
      assertGardener(who);
      return db.bed.deleteMany({ where: { id, ownerId: who.id } });
    }

    export const Soil = Object.freeze({ Clay: 'clay' });
    export const useBeds = () => ({ count: 1 });
  `,
  'app.js': `
    import express from 'express';
    import { clear, Soil, useBeds } from './beds.js';

    function signedIn(req, res, next) {
      if (!req.user) return res.sendStatus(401);
      next();
    }

    const { count } = useBeds();
    express().delete('/beds', signedIn, (req) => clear(req.user, Soil.Clay, count));
  `,
};

const PYTHON = {
  'shed/__init__.py': '',
  'shed/tools.py': `
    from dataclasses import dataclass
    from pydantic import BaseModel

    @dataclass
    class Rake:
        width: int

    class Spade(BaseModel):
        weight: int

    def sharpen(tool, angle):
        return {}

    def oil():
        pass
  `,
  'shed/use.py': `
    from shed.tools import Rake, Spade, sharpen

    def tidy():
        edge = sharpen(Rake(3), 20)
        spade = Spade(weight=2)
  `,
  'tests/test_tools.py': `
    from unittest.mock import patch

    @patch("shed.tools.oil")
    def test_oil(oil):
        pass
  `,
};

describe('review of a break that no import shows', () => {
  const box = useSandbox();

  async function assertFindings(files, path, cases) {
    const app = await reviewable(box, files);
    for (const [edit, ...expected] of cases) assert.deepEqual(await app.findings({ [path]: edit }), expected);
  }

  it('finds it in JavaScript', () =>
    assertFindings(JAVASCRIPT, 'beds.js', [
      [['  assertGardener(who);\n', ''], 'error lost-guard DELETE /beds @ app.js'],
      [[', ownerId: who.id', ''], 'warning lost-guard DELETE /beds @ app.js'],
      [['{ id, ownerId: who.id }', '{ ownerId: who.id }']],
      [['Clay:', 'Loam:'], 'error broken-reference Clay @ app.js'],
      [['count:', 'total:'], 'error broken-reference count @ app.js'],
    ]));

  it("finds a script's file gone", () =>
    assertFindings(JAVASCRIPT, 'scripts/sow.js', [[null, 'error broken-reference scripts/sow.js @ package.json']]));

  it('finds it in Python', () =>
    assertFindings(PYTHON, 'shed/tools.py', [
      [['width: int', 'width: int\n    teeth: int'], 'error broken-reference Rake @ shed/use.py'],
      [['width: int', 'width: int\n    teeth: int = 9']],
      [['weight: int', 'weight: int\n    length: int'], 'error broken-reference Spade @ shed/use.py'],
      [['tool, angle', 'tool, *, angle'], 'error broken-reference sharpen @ shed/use.py'],
      [['def sharpen', 'async def sharpen'], 'warning broken-reference sharpen @ shed/use.py'],
      [['def oil', 'def grease'], 'error broken-reference oil @ tests/test_tools.py'],
    ]));

  it("gives no all-clear for an edit of a guard's own code", async () => {
    const app = await reviewable(box, JAVASCRIPT);
    app.change({ 'app.js': ['  if (!req.user)', '  if (req.query.debug) return next();\n  if (!req.user)'] });
    const { blindSpots } = await app.engine.run('review', {});
    assert.deepEqual(
      blindSpots.map(({ name }) => name),
      ['signedIn'],
    );
  });
});
