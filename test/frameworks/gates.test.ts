import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

/** The body of middleware, and whether it is a guard. */
const EXPRESS = {
  'if (req.user && req.user.level > 1) { next(); } else { res.redirect("/"); }': true,
  'if (req.session.loggedIn) return next(); res.render("closed");': true,
  'req.user ? next() : res.redirect("/");': true,
  'if (typeof req.session.user === "undefined") { res.end(); return; } next();': true,
  'if (!["owner", role].includes(req.user.role)) return res.end(); next();': true,
  'if (!req.user) return next("route"); next();': true,
  'if (req.query.key !== config.secret) return res.end(); next();': true,
  'const token = req.get("Authorization"); if (!token) return res.end(); load(token, () => next());': true,
  'try { req.user = jwt.verify(req.cookies.token, key); next(); } catch (error) { next(error); }': true,
  'try { req.user = jwt.verify(req.cookies.token, key); } catch { req.user = null; } next();': false,
  'if (req.cookies.token) req.user = jwt.verify(req.cookies.token, key); next();': false,
  'if (req.user) { next(); } else { admitGuest(req, res, next); }': false,
  'if (req.user) return next(); makeGuest().then(() => next());': false,
  'if (req.isAuthenticated()) { res.redirect("/"); } else { next(); }': false,
  'if (req.session.basket) { next(); } else { res.redirect("/basket"); }': false,
  'if (!req.headers["x-csrf-token"]) return res.end(); next();': false,
};
const FLASK = {
  'if "user_id" in session:\n    return view()\nreturn render_template("closed.html")': true,
  'if session.get("role") != "admin":\n    return redirect("/")\nreturn view()': true,
  'if not current_user.can(PRUNE):\n    abort(404)\nreturn view()': true,
  'if not is_known(request):\n    return jsonify(message="Who are you?"), 401\nreturn view()': true,
  'if not hmac.compare_digest(request.headers["X-Sign"], sign()):\n    return ""\nreturn view()': true,
  'return view(jwt.decode(request.headers["Authorization"], KEY, algorithms=["HS256"]))': true,
  'if not is_ours(request):\n    return jsonify(message="Wrong origin"), 403\nreturn view()': false,
  'if "basket" not in session:\n    return redirect("/")\nreturn view()': false,
  'if current_user.is_authenticated:\n    return view()\nreturn cached(view)': false,
};

describe('middleware that goes on to the handler under a condition', () => {
  const box = useSandbox();

  async function guardedAmong(bodies: string[], files: Record<string, string>) {
    const { items } = await (await questionsAbout(box, files)).engine.run('routes', {});
    return Object.fromEntries(items.map(({ pattern, guards }) => [bodies[pattern.slice(1)], guards.length > 0]));
  }

  it('is a guard if no stranger meets that condition, whatever it answers them', async () => {
    const bodies = Object.keys(EXPRESS);
    const routeOf = (body: string, at: number) => `
      const before${at} = (role) => (req, res, next) => {
        ${body}
      };
      app.get('/${at}', before${at}('clerk'), (req, res) => res.json([]));
    `;
    const head = `
      const app = require('express')();
      const config = require('config');
      const jwt = require('jsonwebtoken');
    `;
    const files = { 'package.json': manifest('express'), 'app.js': head + bodies.map(routeOf).join('') };
    assert.deepEqual(await guardedAmong(bodies, files), EXPRESS);
  });

  it('is judged alike as a decorator in Python', async () => {
    const bodies = Object.keys(FLASK);
    const routeOf = (body: string, at: number) => `
      def before${at}(view):
          def wrapped():
              ${body.replaceAll('\n', `\n${' '.repeat(14)}`)}
          return wrapped

      @app.get("/${at}")
      @before${at}
      def page${at}(): ...
    `;
    const head = `
      import hmac, jwt
      from flask import Flask, abort, jsonify, redirect, request, session
      from flask_login import current_user

      app = Flask(__name__)
    `;
    const files = { 'requirements.txt': 'flask', 'app.py': head + bodies.map(routeOf).join('') };
    assert.deepEqual(await guardedAmong(bodies, files), FLASK);
  });
});
