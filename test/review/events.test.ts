import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('a review of events', () => {
  const box = useSandbox();

  it('says nothing of a send that a wildcard hears as before', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('eventemitter2'),
      'diary.js': `
        const { EventEmitter2 } = require('eventemitter2');

        const bus = new EventEmitter2({ wildcard: true });
        bus.on('**', function note() {});

        class Diary {
          emit(name) {
            bus.emit(name);
          }
        }

        new Diary().emit('bed.watered');
      `,
      'other.js': 'exports.beds = 1;',
    });
    assert.deepEqual(await findings({ 'other.js': ['1', '2'] }), []);
  });

  it('warns of either end of an emitter that is handed around untyped', async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest(),
      'hub.js': `
        const { EventEmitter } = require('node:events');

        const events = new EventEmitter();
        events.on('valve:opened', function logValve() {});
        events.emit('frost:forecast');
        exports.start = (drivers) => drivers.forEach((driver) => driver.start({ events }));
      `,
      'valve.js': `
        exports.start = (runtime) => {
          runtime.events.on('frost:forecast', function drain() {});
          runtime.events.emit('valve:opened');
          runtime.events.emit('valve:unheard');
        };
      `,
    });
    assert.deepEqual(await findings({ 'hub.js': ['valve:opened', 'valve:open'] }), [
      'warning orphan-job event:valve:opened @ valve.js',
    ]);
    assert.deepEqual(await findings({ 'valve.js': ['frost:forecast', 'frost:due'] }), [
      'warning orphan-job event:frost:forecast @ hub.js',
    ]);
  });
});
