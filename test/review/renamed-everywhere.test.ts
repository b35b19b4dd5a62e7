import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const FILES = {
  'package.json': manifest('express'),
  'firings.js': `
    const running = new Map();

    function getSession(id) {
      const found = running.get(id);
      return found && { ...found, minutes: Math.round(found.seconds / 60) };
    }

    module.exports = { getSession };
  `,
  'server.js': `
    const app = require('express')();
    const firings = require('./firings');

    app.get('/firings/:id', (req, res) => {
      const session = firings.getSession(req.params.id);
      if (!session) return res.status(404).json({});
      res.json(session);
    });
  `,
};

describe('review: edits that change no behaviour', () => {
  const box = useSandbox();

  it('loses no guard when a function that was taken for a session getter is renamed', async () => {
    const { findings } = await reviewable(box, FILES);
    const renaming = ['getSession', 'findFiring'];
    assert.deepEqual(await findings({ 'firings.js': renaming, 'server.js': renaming }), []);
  });

  it('loses no member where one name stands for a known object and for an open one', async () => {
    const { findings } = await reviewable(box, {
      'plans.js': 'export const plans = { weekly: { coneNumber: 6 } };',
      'report.js': `
        import { plans } from './plans.js';

        export function hottest() {
          const plan = plans.weekly;
          return plan.coneNumber;
        }

        export function given(extra) {
          const plan = { ...extra };
          return plan.coneNumber;
        }
      `,
      'old.js': 'export const defaults = { coneNumber: 4 };',
    });
    assert.deepEqual(await findings({ 'old.js': null }), []);
  });
});
