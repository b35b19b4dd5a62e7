import assert from 'node:assert/strict';
import { flowsOf, manifest } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';

describe("MongoDB's driver", () => {
  const box = useSandbox();

  it('has its collections found where the application keeps them, under their older methods too', async () => {
    const flows = await flowsOf(box, {
      'package.json': manifest('express', 'mongodb'),
      'app.js': `
        const { MongoClient } = require('mongodb');
        const app = require('express')();

        app.use(require('./routes'));
        MongoClient.connect(process.env.URL, (error, client) => {
          let db;
          if (process.env.TRIAL) db = client.db('trial');
          else db = client.db('apiary');
          db.hives = db.collection('hives');
          db.swarms = db.collection('swarms');
          app.db = db;
        });
      `,
      'routes.js': `
        const router = require('express').Router();

        router.post('/hives', (req, res) => req.app.db.hives.insert(req.body, () => res.end()));
        router.delete('/swarms', (req, res) => {
          const db = req.app.db;
          db.swarms.remove({}, () => res.end());
        });
        router.put('/drafts', (req, res) => req.app.db.drafts.update({}, req.body, () => res.end()));
        module.exports = router;
      `,
    });
    assert.deepEqual(flows, ['DELETE /swarms writes swarms', 'POST /hives writes hives', 'PUT /drafts']);
  });
});
