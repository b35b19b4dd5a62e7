import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe('a refusal under a setting', () => {
  const box = useSandbox();

  async function flaskEntries(views: string) {
    const { entries } = await questionsAbout(box, {
      'requirements.txt': 'flask\n',
      'app.py': `
        import os
        import jwt
        from flask import Flask, abort, current_app, g, render_template, request
        from conf import READ_ONLY, site_settings

        app = Flask(__name__)
        ${views}
      `,
    });
    return entries();
  }

  async function expressEntries(routes: string) {
    const { entries } = await questionsAbout(box, {
      'package.json': manifest('express'),
      'conf.js': 'exports.IS_DEMO = Boolean(process.env.DEMO);\nexports.serverConfig = {};\n',
      'app.js': `
        const app = require('express')();
        const { IS_DEMO, serverConfig } = require('./conf');
        ${routes}
      `,
    });
    return entries();
  }

  it('is no guard in Python where it meets all callers alike', async () => {
    const views = `
        def writable(view):
            def wrapper(*args, **kwargs):
                if os.environ.get(READ_ONLY):
                    abort(403)
                return view(*args, **kwargs)
            return wrapper

        @app.post('/notes')
        @writable
        def add_note():
            return 'added'

        @app.post('/reset')
        def reset():
            if site_settings.MAIL:
                if request.form:
                    return 'sent'
                return 'form'
            else:
                return render_template('403.html'), 403

        @app.post('/join')
        def join():
            if not current_app.config['JOINING']:
                return 'closed', 403
            return 'joined'
    `;
    assert.deepEqual(await flaskEntries(views), ['POST /join', 'POST /notes', 'POST /reset']);
  });

  it("is one after a failed check, after the caller's own way in, and where the setting is the caller's", async () => {
    const views = `
        @app.post('/failed')
        def failed():
            if site_settings.PRIVATE:
                try:
                    jwt.decode(request.data)
                except Exception:
                    return 'no', 401
            return 'in'

        @app.post('/after')
        def after():
            if g.user:
                return 'in'
            if site_settings.PRIVATE:
                abort(403)
            return 'in'

        @app.post('/team')
        def team():
            team_settings = g.team.settings
            if not team_settings.open:
                abort(403)
            return 'in'
    `;
    assert.deepEqual(await flaskEntries(views), [
      'POST /after +own check',
      'POST /failed +own check',
      'POST /team +own check',
    ]);
  });

  it('is no guard in scripts either, unless a check has failed or the request changes the variable', async () => {
    const routes = `
        const frozen = process.env.FROZEN === 'true';

        app.post('/demo', (req, res) => {
          if (IS_DEMO || frozen) return res.sendStatus(403);
          res.end();
        });
        app.post('/join', (req, res) => {
          if (!serverConfig.joining.enabled) {
            res.status(403).end();
            return;
          }
          res.end();
        });
        app.post('/caught', (req, res) => {
          req.verified.then(() => res.end()).catch(() => {
            if (serverConfig.strict) res.sendStatus(401);
          });
        });
        app.post('/keys', (req, res) => {
          let passes = !process.env.KEY;
          req.body.keys.forEach((key) => {
            passes = key === process.env.KEY;
          });
          if (!passes) return res.sendStatus(403);
          res.end();
        });
    `;
    assert.deepEqual(await expressEntries(routes), [
      'POST /caught +own check',
      'POST /demo',
      'POST /join',
      'POST /keys +own check',
    ]);
  });
});
