import assert from 'node:assert/strict';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const ORCHARD = {
  'requirements.txt': 'flask\nmarshmallow',
  'app.py': `
    from flask import Flask, jsonify, request
    from marshmallow import Schema, fields

    app = Flask(__name__)

    class TreeSchema(Schema):
        name = fields.Str(required=True)
        height = fields.Int()

    @app.post("/trees")
    def plant():
        tree = TreeSchema().load(request.json)
        return jsonify(tree=TreeSchema().dump(tree))
  `,
  'web.js': `
    export async function plant(name) {
      const reply = await fetch('/trees', { method: 'POST', body: JSON.stringify({ name }) });
      const { tree } = await reply.json();
      return tree.height;
    }
  `,
};

describe('a review of templates at the top of a repository', () => {
  const box = useSandbox();

  it('finds a block that is still filled', async () => {
    const app = await reviewable(box, {
      'requirements.txt': 'flask',
      'templates/base.html': '{% block harvest %}{% endblock %}',
      'templates/trees.html': '{% extends "base.html" %}\n{% block harvest %}Pears{% endblock %}',
    });
    assert.deepEqual(await app.findings({ 'templates/base.html': ['harvest', 'crop'] }), [
      'warning broken-reference harvest @ templates/trees.html',
    ]);
  });
});

describe("a review of Flask's replies and marshmallow's schemas", () => {
  const box = useSandbox();

  it('finds a field that is no longer written, or is now required', async () => {
    const app = await reviewable(box, ORCHARD);
    const findingsOf = (old, now) => app.findings({ 'app.py': [old, now] });
    assert.deepEqual(await findingsOf('jsonify(tree=', 'jsonify(item='), ['error removed-field tree @ web.js']);
    assert.deepEqual(await findingsOf('Int()', 'Int(load_only=True)'), ['error removed-field height @ web.js']);
    assert.deepEqual(await findingsOf('Int()', 'Int(required=True)'), ['warning missing-input height @ web.js']);
    assert.deepEqual(await findingsOf('height = fields.Int()', 'size = fields.Int(data_key="height")'), []);
  });
});
