import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('an edit whose effect is not followed', () => {
  const box = useSandbox();

  it('is a blind spot of the review', async () => {
    const { change, engine } = await reviewable(box, {
      'package.json': manifest('express', 'axios'),
      'soil.ts': `
        export enum Soil {
          Clay = 'clay',
          Sand = 'sand',
        }
      `,
      'server.js': `
        const express = require('express');

        const app = express();
        app.use(express.json());
        app.post('/beds', (req, res) => res.json({ isHeavy: req.body.soil === 'clay' }));
      `,
      'client.js': `
        import axios from 'axios';

        axios.interceptors.response.use((reply) => reply.data);
        export const plant = (bed) => axios.post('/beds', bed);
      `,
    });
    const spots = async (edits) => {
      change(edits);
      const { blindSpots } = await engine.run('review', {});
      return blindSpots.map(({ name, path }) => `${name} @ ${path}`);
    };
    assert.deepEqual(await spots({ 'soil.ts': ["'clay'", "'loam'"] }), ['clay @ server.js']);
    assert.deepEqual(await spots({ 'soil.ts': ["'sand'", "'grit'"] }), []);
    assert.deepEqual(await spots({ 'server.js': ['app.use(express.json());', ''] }), ['express.json @ server.js']);
    assert.deepEqual(await spots({ 'client.js': ['axios.interceptors.response.use((reply) => reply.data);', ''] }), [
      'interceptor @ client.js',
    ]);
  });

  it('is one where a global interceptor is taken out, but not where it is renamed', async () => {
    const { change, engine } = await reviewable(box, {
      'package.json': manifest('@nestjs/common', '@nestjs/core'),
      'main.ts': `
        import { NestFactory } from '@nestjs/core';

        class Envelope {
          intercept(context, next) {
            return next.handle();
          }
        }

        const app = await NestFactory.create(Garden);
        app.useGlobalInterceptors(new Envelope());
      `,
    });
    const spots = async (...edit) => {
      change({ 'main.ts': edit });
      return (await engine.run('review', {})).blindSpots.map(({ name }) => name);
    };
    assert.deepEqual(await spots('app.useGlobalInterceptors(new Envelope());', ''), ['Envelope']);
    assert.deepEqual(await spots('Envelope', 'Wrapping'), []);
  });
});
