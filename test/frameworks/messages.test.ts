import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe('a job', () => {
  const box = useSandbox();

  it('is found although the only manifest is that of the documentation', async () => {
    const { entries } = await questionsAbout(box, {
      'docs/requirements.txt': 'sphinx\n',
      'queueing.py': 'import celery\n\napp = celery.Celery()\n',
      'kilns.py': `
        from queueing import app

        @app.task(name='fire')
        def fire():
            pass
      `,
    });
    assert.deepEqual(await entries('job'), ['fire']);
  });
});

describe('events', () => {
  const box = useSandbox();

  it('of a bus that the project wrote are inferred, where both ends name them', async () => {
    const { entries, callers } = await questionsAbout(box, {
      'bus.ts': `
        export class EventBus {
          private readonly listeners = new Map<string, Function[]>();

          on(name: string, listener: Function) {
            this.listeners.set(name, [...(this.listeners.get(name) ?? []), listener]);
          }

          publish(name: string) {
            for (const listener of this.listeners.get(name) ?? []) listener();
          }
        }

        export const studio = new EventBus();
      `,
      'alarm.ts': `
        import { studio } from './bus';

        studio.on('kiln.hot', function ring() {});
        studio.on('kiln.cold', function relax() {});
      `,
      'sensor.ts': `
        import { studio } from './bus';

        export const report = () => studio.publish('kiln.hot');
      `,
    });
    assert.deepEqual(await entries('event'), ['kiln.hot']);
    assert.deepEqual(await callers('event:kiln.hot'), ['sensor.ts:3?']);
  });

  it('go from a script to a Python server over Socket.IO, and back', async () => {
    const { entries, callers } = await questionsAbout(box, {
      'requirements.txt': 'flask\nflask-socketio\n',
      'server.py': `
        from flask_login import login_required
        from flask_socketio import SocketIO, emit

        socketio = SocketIO()

        @socketio.on('fire')
        @login_required
        def start_firing(data):
            emit('fired', data)

        @socketio.event
        def cool(data):
            pass

        @socketio.on('connect')
        def greet():
            pass
      `,
      'web/kiln.js': `
        import { io } from 'socket.io-client';

        const socket = io();

        socket.emit('fire');
        socket.on('fired', () => alert('Done'));
      `,
    });
    assert.deepEqual(await entries('event'), ['cool', 'fire +login_required', 'fired']);
    assert.deepEqual(await callers('event:fire'), ['web/kiln.js:5']);
    assert.deepEqual(await callers('event:fired'), ['server.py:9']);
  });

  it("of NestJS's microservices may be named by a command", async () => {
    const { callers } = await questionsAbout(box, {
      'package.json': manifest('@nestjs/microservices'),
      'kilns.ts': `
        import { ClientProxy, MessagePattern } from '@nestjs/microservices';

        export class Kilns {
          @MessagePattern({ cmd: 'fire' })
          fire() {}
        }

        export const ask = (client: ClientProxy) => client.send({ cmd: 'fire' }, {});
      `,
    });
    assert.deepEqual(await callers('event:fire'), ['kilns.ts:8']);
  });

  it("cross between Electron's processes", async () => {
    const { callers } = await questionsAbout(box, {
      'package.json': manifest('electron'),
      'main.ts': `
        import { BrowserWindow, ipcMain } from 'electron';

        const window = new BrowserWindow();

        ipcMain.handle('kiln:fire', () => window.webContents.send('kiln:fired'));
      `,
      'preload.ts': `
        import { ipcRenderer } from 'electron';

        export const fire = () => ipcRenderer.invoke('kiln:fire');
        ipcRenderer.on('kiln:fired', () => alert('Done'));
      `,
    });
    assert.deepEqual(await callers('event:kiln:fire'), ['preload.ts:3']);
    assert.deepEqual(await callers('event:kiln:fired'), ['main.ts:5']);
  });
});
