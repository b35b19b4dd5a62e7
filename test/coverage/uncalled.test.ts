import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe('entries that look uncalled', () => {
  const box = useSandbox();

  it('come with the lines that spell their paths', async () => {
    const { engine } = await questionsAbout(box, {
      'package.json': manifest('express'),
      'server.js': `
        const app = require('express')();

        app.get('/widgets/:id/frame', (req, res) => res.end());
        app.get('/health', (req, res) => res.end());
      `,
      'web/frames.js': 'export const frameOf = (id) => `/widgets/${id}/frame`;\n',
    });
    const { items, blindSpots } = await engine.run('routes', { uncalled: true });
    assert.equal(items.length, 2);
    assert.deepEqual(
      blindSpots.map(({ path }) => path),
      ['web/frames.js'],
    );
    assert.equal((await engine.run('routes', { uncalled: true, filter: 'health' })).complete, true);
  });

  it("leave out a socket's event that the server emits on an object of no known type", async () => {
    const { engine, callers } = await questionsAbout(box, {
      'package.json': manifest('socket.io', 'socket.io-client'),
      'server/topics.js': `
        export function announce(member, topic) {
          member.emit('topic', topic);
          member.emit('unheard', topic);
        }
      `,
      'web/chat.js': `
        import { io } from 'socket.io-client';

        const socket = io();
        socket.on('topic', (topic) => console.log(topic));
        socket.on('quit', (name) => console.log(name));
      `,
    });
    assert.deepEqual(await callers('event:topic'), ['server/topics.js:2?']);
    const { items } = await engine.run('entries', { uncalled: true });
    assert.deepEqual(
      items.map(({ name }) => name),
      ['quit'],
    );
  });
});
