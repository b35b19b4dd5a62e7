import assert from 'node:assert/strict';
import { indexed, manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';

describe('what is put on the global object', () => {
  const box = useSandbox();

  it('is a blind spot of the traces that call it', async () => {
    const engine = await indexed(box, {
      'package.json': manifest('express', 'pg'),
      'schema.sql': 'CREATE TABLE stings (id int);',
      'boot.js': `
        const pool = new (require('pg').Pool)();

        global.noteSting = () => pool.query('INSERT INTO stings DEFAULT VALUES');
      `,
      'app.js': `
        const app = require('express')();

        app.post('/stings', (req, res) => res.json(noteSting()));
        app.post('/ping', (req, res) => res.end());
      `,
    });
    const spotsOf = async (target) => (await engine.run('trace', { target })).blindSpots.map(({ name }) => name);
    assert.deepEqual([await spotsOf('POST /stings'), await spotsOf('POST /ping')], [['noteSting'], []]);
  });
});
