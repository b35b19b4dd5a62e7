import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const FILES = {
  'package.json': manifest('bullmq', 'socket.io', 'socket.io-client'),
  'requirements.txt': 'celery\nchannels\ndjango\nrq',
  'server.js': `
    import { Queue, Worker } from 'bullmq';
    import { Server } from 'socket.io';

    const io = new Server();
    const mails = new Queue('mails');

    new Worker('mails', async ({ data: { address } }) => console.log(address));

    io.on('connection', (socket) => {
      socket.on('join', ({ room }) => socket.join(room));
    });

    export const announce = () => io.emit('fired', { cone: 6, kiln: 'big' });
    export const invite = () => mails.add('invite', { address: 'potter@example.com' });
  `,
  'page.js': `
    import { io } from 'socket.io-client';

    const socket = io();

    socket.on('fired', (firing) => console.log(firing.cone));

    export const join = () => socket.emit('join', { room: 'studio' });
  `,
  'tasks.py': `
    from celery import shared_task
    from channels.generic.websocket import JsonWebsocketConsumer
    from django.dispatch import Signal, receiver

    glazed = Signal()


    @shared_task
    def dry(pot): ...


    @shared_task
    def fire(result, cone): ...


    def pack(box): ...


    @receiver(glazed)
    def note_glaze(sender, pot, **details):
        return details["glaze"]


    class KilnConsumer(JsonWebsocketConsumer):
        def kiln_opened(self, event):
            self.send_json(event)
  `,
  'studio.py': `
    from celery import chain
    from rq import Queue

    from tasks import dry, fire, glazed, pack


    def finish(pot, layer):
        chain(
            dry.si(pot),
            fire.s(cone=6),
        ).delay()
        Queue().enqueue(pack, pot, job_timeout=60)
        glazed.send(sender=None, pot=pot, glaze="celadon", coats=2)
        layer.group_send("studio", {"type": "kiln.opened"})
  `,
};

const CASES: [path: string, old: string, now: string, expected?: string][] = [
  ['server.js', 'cone: 6', 'heat: 6', 'warning missing-input cone'],
  ['server.js', "kiln: 'big'", "oven: 'big'"],
  ['page.js', 'room:', 'channel:', 'warning missing-input room'],
  ['server.js', "address: '", "to: '", 'warning missing-input address'],
  ['studio.py', 'pot=pot', 'item=pot', 'warning missing-input pot'],
  ['studio.py', 'glaze=', 'finish=', 'warning missing-input glaze'],
  ['studio.py', ', coats=2', ''],
  ['tasks.py', 'dry(pot)', 'dry(pot, hours)', 'error broken-reference dry'],
  ['tasks.py', 'result, cone', 'result, heat', 'error broken-reference fire'],
  ['tasks.py', 'result, cone', 'previous, cone'],
  ['tasks.py', 'pack(box)', 'pack(box, label)', 'error broken-reference pack'],
  ['tasks.py', 'pack(box)', 'pack(box, label=None)'],
  ['tasks.py', 'kiln_opened', 'door_opened', 'error broken-reference kiln_opened'],
];

describe('the review of what a job or an event is given', () => {
  const box = useSandbox();

  it('finds the side that was left behind, and nothing where both still fit', async () => {
    const { findings } = await reviewable(box, FILES);
    for (const [path, old, now, expected] of CASES) {
      const found = (await findings({ [path]: [old, now] })).map((it) => it.replace(/ @.*/, ''));
      assert.deepEqual(found, expected ? [expected] : [], `${old} to ${now}`);
    }
  });
});
