import assert from 'node:assert/strict';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('a review of what one part promised another', () => {
  const box = useSandbox();

  it('finds a package of the workspace that lost its name, or a path among its exports', async () => {
    const app = await reviewable(box, {
      'package.json': '{ "workspaces": ["*"] }',
      'tides/package.json': '{ "name": "tides", "exports": { ".": "./index.js", "./moon": "./moon.js" } }',
      'tides/index.js': 'export const height = 2;',
      'tides/moon.js': 'export const phase = 1;',
      'harbor/package.json': '{ "name": "harbor", "dependencies": { "tides": "workspace:*" } }',
      'harbor/board.js': "export { phase } from 'tides/moon';",
    });
    assert.deepEqual(await app.findings({ 'tides/package.json': [', "./moon": "./moon.js"', ''] }), [
      'warning broken-reference tides/moon @ harbor/board.js',
    ]);
    assert.deepEqual(await app.findings({ 'tides/package.json': ['"./moon": "./moon.js"', '"./*": "./*.js"'] }), []);
    assert.deepEqual(await app.findings({ tides: null }), ['error broken-reference tides/moon.js @ harbor/board.js']);
    assert.deepEqual(await app.findings({ tides: null, 'harbor/package.json': ['workspace:*', '^1.0.0'] }), []);
  });

  it("finds a class that leaves an abstract method, and a task's arguments in a list", async () => {
    const app = await reviewable(box, {
      'requirements.txt': 'celery',
      'harbor.py': `
        from abc import ABC, abstractmethod
        from celery import shared_task

        class Boat(ABC):
            @abstractmethod
            def moor(self): ...

        class Ferry(Boat):
            def moor(self):
                announce.apply_async(args=["in"], kwargs={"berth": 2}, countdown=5)

        @shared_task
        def announce(text, berth): ...

        ferry = Ferry()
      `,
    });
    const newMethod = '    @abstractmethod\n    def sail(self): ...\n\nclass Ferry';
    assert.deepEqual(await app.findings({ 'harbor.py': ['class Ferry', newMethod] }), [
      'error broken-reference Ferry.sail @ harbor.py',
    ]);
    assert.deepEqual(await app.findings({ 'harbor.py': ['text, berth', 'text, berth, language'] }), [
      'error broken-reference announce @ harbor.py',
    ]);
    assert.deepEqual(await app.findings({ 'harbor.py': ['text, berth', 'text, berth, language="en"'] }), []);
  });

  it('finds what a page still needs of an Express server', async () => {
    const app = await reviewable(box, {
      'package.json': '{ "dependencies": { "express": "5", "socket.io": "4", "zod": "4" } }',
      'server.js': `
        const app = require('express')();
        const { z } = require('zod');

        app.get('/tides', (req) => {
          z.object({ day: z.string() }).parse(req.query);
          req.app.get('io').emit('tide:turned');
        });
      `,
      'index.html': '<script src="/board.js"></script>',
      'public/board.js': `
        io().on('tide:turned', () => fetch('/tides?day=today'));
      `,
    });
    assert.deepEqual(await app.findings({ 'server.js': ['day:', 'port: z.string(), day:'] }), [
      'warning missing-input port @ public/board.js',
    ]);
    assert.deepEqual(await app.findings({ 'server.js': ['turned', 'changed'] }), [
      'warning orphan-job event:tide:changed @ server.js',
    ]);
    assert.ok(
      (await app.findings({ 'public/board.js': null })).includes(
        'warning broken-reference public/board.js @ index.html',
      ),
    );
  });

  const berths = {
    'requirements.txt': 'fastapi',
    'package.json': '{ "dependencies": { "axios": "1" } }',
    'app.py': `
      from fastapi import FastAPI
      from pydantic import BaseModel, ConfigDict
      from pydantic.alias_generators import to_camel

      app = FastAPI()

      class Reply(BaseModel):
          model_config = ConfigDict(alias_generator=to_camel)

      class Place(Reply):
          name: str

      class Berth(Place):
          max_length: int

      @app.get("/berths/{id}")
      def berth(id: int, day: str) -> Berth: ...
    `,
    'web.js': `
      import axios from 'axios';

      export async function longest(id, day) {
        const { data } = await axios.get(\`/berths/\${id}\`, { params: { day } });
        return data.maxLength;
      }
    `,
  };

  it("finds a required parameter that a client's options lack", async () => {
    const app = await reviewable(box, berths);
    assert.deepEqual(await app.findings({ 'app.py': ['day: str', 'day: str, tide: int'] }), [
      'warning missing-input tide @ web.js',
    ]);
    const sent = { 'app.py': ['day: str', 'day: str, tide: int'], 'web.js': ['{ day }', '{ day, ...more }'] };
    assert.deepEqual(await app.findings(sent), []);
  });

  it("finds a field whose case changes with Pydantic's alias generator", async () => {
    const app = await reviewable(box, berths);
    assert.deepEqual(await app.findings({ 'app.py': ['alias_generator=to_camel', 'frozen=True'] }), [
      'error removed-field maxLength @ web.js',
    ]);
  });
});
