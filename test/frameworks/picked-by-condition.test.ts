import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

describe('what a condition picks', () => {
  const box = useSandbox();

  it('is a procedure on each base, and guarded only if it is on all', async () => {
    const { entries } = await questionsAbout(box, {
      'package.json': manifest('@trpc/server', '@orpc/server'),
      'trpc.ts': `
        import { initTRPC, TRPCError } from '@trpc/server';
        import { fetchRequestHandler } from '@trpc/server/adapters/fetch';

        const t = initTRPC.create();
        const needing = (key) =>
          t.procedure.use(({ ctx, next }) => {
            if (!ctx[key]) throw new TRPCError({ code: 'UNAUTHORIZED' });
            return next();
          });
        const known = process.env.ACCOUNTS ? needing('user') : needing('password');
        const anyone = process.env.ACCOUNTS ? needing('user') : t.procedure;

        const router = t.router({
          lend: known.mutation(() => true),
          search: anyone.query(() => []),
          fees: process.env.CARDS ? t.router({ charge: known.mutation(() => 1) }) : t.router({ list: known.query(() => 1) }),
        });

        export const serve = (req) => fetchRequestHandler({ endpoint: '/trpc', req, router });
      `,
      'orpc.ts': `
        import { ORPCError, os } from '@orpc/server';
        import { RPCHandler } from '@orpc/server/fetch';

        const member = os.use(({ context, next }) => {
          if (!context.user) throw new ORPCError('UNAUTHORIZED');
          return next();
        });
        const anyone = process.env.ACCOUNTS ? member : os;
        const handler = new RPCHandler({ hours: anyone.handler(() => '9-5') });

        export const serve = (request) => handler.handle(request, { prefix: '/rpc' });
      `,
    });
    assert.deepEqual(await entries(), [
      'GET /trpc/fees.list +known',
      'GET /trpc/search',
      'POST /rpc/hours',
      'POST /trpc/fees.charge +known',
      'POST /trpc/lend +known',
    ]);
  });

  it("is a blind spot where a router's member is not known", async () => {
    const { engine } = await questionsAbout(box, {
      'package.json': manifest('@trpc/server'),
      'trpc.ts': `
        import { initTRPC } from '@trpc/server';
        import { billingRouter } from 'billing-kit';

        export const router = initTRPC.create().router({ billing: billingRouter });
      `,
    });
    const { blindSpots } = await engine.run('routes', {});
    assert.deepEqual(
      blindSpots.map(({ name, line }) => `${name}:${line}`),
      ['billing:4'],
    );
  });

  it("declares entries as each of a library's objects would", async () => {
    const { entries } = await questionsAbout(box, {
      'package.json': manifest('inngest', 'socket.io'),
      'requirements.txt': 'fastapi\ncelery\nflask-socketio',
      'events.ts': `
        import { Inngest } from 'inngest';
        import { Server } from 'socket.io';

        const inngest = process.env.CI ? new Inngest({ id: 'trial' }) : new Inngest({ id: 'desk' });
        export const greet = inngest.createFunction({ id: 'greet' }, { event: 'member/joined' }, async () => {});

        const io = process.env.TLS ? new Server(443) : new Server(80);
        io.on('connection', (socket) => socket.on('ask', () => {}));
      `,
      'desk.py': `
        import os
        from celery import Celery
        from fastapi import APIRouter, FastAPI
        from flask_socketio import SocketIO

        if os.environ.get("LIVE"):
            app = FastAPI(docs_url=None)
            worker = Celery(broker="redis://queue")
            sockets = SocketIO(logger=False)
        else:
            app = FastAPI()
            worker = Celery()
            sockets = SocketIO()

        loans = APIRouter()

        @loans.get("/due")
        def due(): ...

        app.include_router(loans, prefix="/loans")

        @worker.task
        def remind(): ...

        @sockets.on("ring")
        def ring(): ...
      `,
    });
    assert.deepEqual(await entries(), ['GET /loans/due', 'ask', 'desk.remind', 'member/joined', 'ring']);
  });

  it('is still queried through the whole of a chain', async () => {
    const { tablesReached } = await questionsAbout(box, {
      'package.json': manifest('@supabase/supabase-js'),
      'schema.sql': 'CREATE TABLE loans (id int);',
      'lend.ts': `
        import { createClient } from '@supabase/supabase-js';

        const supabase = process.env.CI ? createClient('/trial', 'trial') : createClient('/live', 'live');

        export const lend = () => supabase.from('loans').insert({ id: 1 });
      `,
    });
    assert.deepEqual(await tablesReached('lend'), ['write loans']);
  });

  it('is written as each table that it may be', async () => {
    const { tablesReached } = await questionsAbout(box, {
      'package.json': manifest('drizzle-orm'),
      'shelves.ts': `
        import { drizzle } from 'drizzle-orm/node-postgres';
        import { integer, pgTable } from 'drizzle-orm/pg-core';

        const books = pgTable('books', { id: integer('id') });
        const films = pgTable('films', { id: integer('id') });

        export const shelve = (isFilm) => drizzle().insert(isFilm ? films : books).values({ id: 1 });
      `,
    });
    assert.deepEqual(await tablesReached('shelve'), ['write books', 'write films']);
  });
});
