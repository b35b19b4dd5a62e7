import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('review: code that is followed only in part', () => {
  const box = useSandbox();

  it('does not clear an edit of a server that has no router', async () => {
    const { engine, change } = await reviewable(box, {
      'server.ts': `
        Bun.serve({
          fetch(request) {
            return Response.json({ kilnCount: 2 });
          },
        });
      `,
    });
    change({ 'server.ts': ['kilnCount', 'kilns'] });
    assert.equal((await engine.run('review', {})).complete, false);
  });

  it("warns of a name that came from one star import, beside a library's", async () => {
    const { findings } = await reviewable(box, {
      'studio/__init__.py': '',
      'studio/kilns.py': 'class FiringPlan:\n    pass\n',
      'studio/week.py': `
        from tkinter import *
        from .kilns import *

        def plan():
            return FiringPlan()
      `,
    });
    assert.deepEqual(await findings({ 'studio/kilns.py': ['FiringPlan', 'Schedule'] }), [
      'warning broken-reference FiringPlan @ studio/week.py',
    ]);
  });

  it('warns of an import from a module that also makes names as it runs', async () => {
    const { findings } = await reviewable(box, {
      'forms.py': `
        def to_text(value):
            return value.strip()

        for name in ('kiln', 'glaze'):
            globals()[name] = name
      `,
      'window.py': 'from forms import to_text\n',
    });
    assert.deepEqual(await findings({ 'forms.py': ['to_text', 'as_text'] }), [
      'warning broken-reference to_text @ window.py',
    ]);
  });

  it('counts a check whose refusal is swallowed, unless work goes on after it', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('express'),
      'server.js': `
        const app = require('express')();

        function checkLogin(req) {
          if (!req.user) throw new Error('You are not logged in.');
        }

        app.post('/kilns', async (req, res) => {
          try {
            checkLogin(req);
            res.json(await addKiln(req.body));
          } catch {}
        });

        app.post('/glazes', async (req, res) => {
          try {
            checkLogin(req);
            count('members');
          } catch {}
          res.json(await addGlaze(req.body));
        });
      `,
    });
    assert.deepEqual(await findings({ 'server.js': ['    checkLogin(req);\n', ''] }), [
      'error lost-guard POST /kilns @ server.js',
    ]);
  });
});
