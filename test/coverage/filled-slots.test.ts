import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

const SCRIPTS = {
  'package.json': manifest('express', 'pg'),
  'schema.sql': 'CREATE TABLE firings (id int);',
  'kiln.js': `
    import { Pool } from 'pg';

    export const pool = new Pool();

    let onFired = () => {};
    let thermometer;
    const steps = [];
    const pending = [];

    export function configure(options) {
      onFired = options.onFired;
      thermometer = connect(options.port);
    }

    export function addStep(step) {
      steps.push(step);
    }

    export function fire() {
      onFired();
    }

    export function measure() {
      return thermometer.read();
    }

    export function countSteps() {
      return steps.length;
    }

    export async function runSteps() {
      for (const step of steps) await step.run();
    }

    export function note(firing) {
      pending.push(firing);
    }

    export function flush() {
      return pool.query('INSERT INTO firings VALUES ($1)', pending.splice(0));
    }
  `,
  'app.js': `
    import express from 'express';
    import * as kiln from './kiln';

    const record = () => kiln.pool.query('INSERT INTO firings VALUES (1)');
    kiln.configure({ port: 7, onFired: record });
    kiln.addStep({ run: record });
    setInterval(kiln.flush, 1000);

    const app = express();
    app.get('/fire', (req, res) => res.json(kiln.fire()));
    app.get('/measure', (req, res) => res.json(kiln.measure()));
    app.get('/count', (req, res) => res.json(kiln.countSteps()));
    app.get('/steps', (req, res) => res.json(kiln.runSteps()));
    app.get('/note', (req, res) => res.json(kiln.note(1)));
  `,
};

const PYTHON = {
  'requirements.txt': 'flask\npsycopg2',
  'schema.sql': 'CREATE TABLE firings (id int);',
  'app.py': `
    import psycopg2
    from flask import Flask

    app = Flask(__name__)
    cursor = psycopg2.connect("").cursor()
    _on_fired = None


    class Log:
        def __delitem__(self, key):
            cursor.execute("DELETE FROM firings")


    def on_fired(listener):
        global _on_fired
        _on_fired = listener


    def record():
        cursor.execute("INSERT INTO firings VALUES (1)")


    on_fired(record)
    log = Log()


    @app.get("/fire")
    def fire():
        if _on_fired:
            _on_fired()


    @app.get("/forget")
    def forget():
        del log["first"], log["last"]
  `,
};

describe('a trace through what is filled elsewhere', () => {
  const box = useSandbox();
  const traceOf = async (files: Record<string, string>, path: string) =>
    (await questionsAbout(box, files)).engine.run('trace', { target: `GET ${path}` });
  const spotsOf = async (files: Record<string, string>, path: string) =>
    (await traceOf(files, path)).blindSpots.filter(({ kind }) => kind === 'use').map(({ name }) => name);

  for (const [what, path, expected] of [
    ['names a callback that a setter replaces', '/fire', ['onFired']],
    ['names a list whose items it runs', '/steps', ['steps']],
    ['names a buffer that is flushed to a table', '/note', ['pending']],
    ['leaves out what a setter only makes from its argument', '/measure', []],
    ['leaves out a list that it only counts', '/count', []],
  ] as const)
    it(what, async () => assert.deepEqual(await spotsOf(SCRIPTS, path), expected));

  it("names a global of Python's", async () => assert.deepEqual(await spotsOf(PYTHON, '/fire'), ['_on_fired']));

  it('follows the deletion of an item', async () => {
    const { items } = await traceOf(PYTHON, '/forget');
    assert.deepEqual(
      items.map(({ access, steps }) => [access, steps.at(-1).name]),
      [['write', 'firings']],
    );
  });
});
