import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { dedented, questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

/** In each, `go` leads to `water`, which writes. A trace either finds that, or says that it may not have. */
const PYTHON = {
  found: {
    'a task that is passed on': 'def run(task):\n    task.delay()\ndef go():\n    run(watering)',
    "a task's name that is passed on":
      'def run(name):\n    tasks.send_task(name)\ndef go():\n    run("garden.watering")',
    "a subclass's task":
      'class Chore:\n    def run(self):\n        self.task.delay()\nclass Water(Chore):\n    task = watering\ndef go():\n    Water().run()',
    'a table of tasks': 'CHORES = {"water": watering}\ndef go():\n    CHORES[input()].delay()',
    'a method that queues, as a callback':
      'from django.db import transaction\ndef go():\n    transaction.on_commit(watering.delay)',
    "RQ's dotted name": 'from rq import Queue\ndef go():\n    Queue().enqueue("garden.water")',
    'a dotted name that is imported':
      'from django.utils.module_loading import import_string\ndef go():\n    import_string("garden.water")()',
    'a module that is imported by name': 'import importlib\ndef go():\n    importlib.import_module("garden").water()',
    'a callable object': 'class Can:\n    def __call__(self):\n        water()\ncan = Can()\ndef go():\n    can()',
    'a protocol':
      'from typing import Protocol\nclass Tool(Protocol):\n    def pour(self): ...\nclass Can:\n    def pour(self):\n        water()\ndef go(tool: Tool):\n    tool.pour()',
    'a class method that makes its own class':
      'class Tool:\n    @classmethod\n    def use(cls):\n        cls().pour()\n    def pour(self): ...\nclass Can(Tool):\n    def pour(self):\n        water()\ndef go():\n    Can.use()',
  },
  doubted: {
    'a protocol that no class fits':
      'from typing import Protocol\nclass Tool(Protocol):\n    def pour(self, litres): ...\nclass Can:\n    def pour(self):\n        water()\ndef go(tool: Tool):\n    tool.pour(1)',
    'an unknown task': 'def go(task=None):\n    task.delay()',
  },
};

const JAVASCRIPT = {
  found: {
    'an inherited constructor':
      'class Tool {\n  constructor() {\n    water();\n  }\n}\nclass Can extends Tool {}\nconst go = () => new Can();',
    'a nameless function in a list': 'const chores = [() => water()];\nconst go = () => chores[0]();',
    "an object that a factory's result is taken from":
      'function makeCan() {\n  const can = { pour() { water(); } };\n  return { pour: can.pour };\n}\nconst { pour } = makeCan();\nconst go = () => pour();',
    'what a container is asked for by its type':
      "import { container } from 'boxes';\nclass Can {\n  pour() {\n    water();\n  }\n}\nconst go = () => container.get<Can>('can').pour();",
    'a proxy': 'const can = new Proxy({ pour: water }, {});\nconst go = () => can.pour();',
    'a method named in brackets':
      "class Can {\n  pour() {\n    water();\n  }\n  all() {\n    [1].map(this['pour']);\n  }\n}\nconst go = () => new Can().all();",
    "a library's queue":
      "import fastq from 'fastq';\nconst chores = fastq.promise(water, 1);\nconst go = () => chores.push(1);",
  },
  doubted: {
    "an unknown library's queue":
      "import lineUp from 'line-up';\nconst chores = lineUp(water, 1);\nconst go = () => chores.push(1);",
    'a map that is filled elsewhere':
      "const chores = new Map();\nchores.set('water', water);\nconst go = (name) => chores.get(name)();",
    'a list of hooks': 'const go = (hooks) => hooks.forEach((hook) => hook());',
  },
};

const inPython = (code) => ({
  'requirements.txt': 'fastapi\ncelery\nrq\ndjango\npsycopg',
  'garden.py': `${dedented(`
    import psycopg
    from celery import Celery
    from fastapi import FastAPI

    app, tasks = FastAPI(), Celery()

    def water():
        psycopg.connect("").execute("DELETE FROM weeds")

    @tasks.task
    def watering():
        water()

    @app.post("/go")
    def view():
        go()
  `)}\n${code}\n`,
});

const inJavascript = (code) => ({
  'package.json': manifest('express', 'pg'),
  'garden.ts': `${dedented(`
    import express from 'express';
    import { Pool } from 'pg';

    const water = () => new Pool().query('DELETE FROM weeds');
    express().post('/go', (request) => go(request.body));
  `)}\n${code}\n`,
});

describe('a trace through an indirect call', () => {
  const box = useSandbox();

  async function traced(files) {
    const { engine } = await questionsAbout(box, { ...files, 'schema.sql': 'create table weeds (id int);' });
    const { items, complete } = await engine.run('trace', { target: 'POST /go' });
    return { writes: items.length > 0, complete };
  }

  for (const [{ found, doubted }, application] of [
    [PYTHON, inPython],
    [JAVASCRIPT, inJavascript],
  ]) {
    for (const [name, code] of Object.entries(found))
      it(`follows ${name}`, async () =>
        assert.deepEqual(await traced(application(code)), { writes: true, complete: true }));
    for (const [name, code] of Object.entries(doubted))
      it(`says that it may miss ${name}`, async () =>
        assert.deepEqual(await traced(application(code)), { writes: false, complete: false }));
  }

  it('doubts an unread message broker only where code near its import sends something', async () => {
    const sending = 'const go = (client) => client.publish(water());';
    const broker = {
      'package.json': manifest('express', 'pg', 'mqtt'),
      'broker.ts': "export { connect } from 'mqtt';",
    };
    const isComplete = async (code: string) => (await traced({ ...inJavascript(code), ...broker })).complete;
    assert.equal(await isComplete(sending), true);
    assert.equal(await isComplete("import './broker';\nconst go = water;"), true);
    assert.equal(await isComplete(`import './broker';\n${sending}`), false);
  });
});
