import assert from 'node:assert/strict';
import { flowsOf, indexed, manifest } from '../../tools/indexed';
import { useSandbox } from '../../tools/sandbox';

const BASE = {
  'schema.prisma': 'model Loan {\n  id Int @id\n}\n',
  'db.ts': `
    import { PrismaClient } from '@prisma/client';
    export const db = new PrismaClient();
  `,
};

describe('flows through procedures, contracts and buses', () => {
  const box = useSandbox();

  it('go on from a route through the procedure that it calls in process', async () => {
    const flows = await flowsOf(box, {
      ...BASE,
      'package.json': manifest('hono', '@trpc/server', '@hono/trpc-server', '@prisma/client'),
      'config.ts': `
        const setting = (name) => (typeof window === 'object' ? window.__ENV__[name] : process.env[name]);
        export function basePath() {
          const configured = setting('BASE_PATH');
          if (configured) return configured.replace(/\\/$/, '');
          return '';
        }
      `,
      'app.ts': `
        import { trpcServer } from '@hono/trpc-server';
        import { initTRPC, TRPCError } from '@trpc/server';
        import { Hono } from 'hono';
        import { basePath } from './config';
        import { db } from './db';

        const t = initTRPC.create();
        const open = t.procedure.use(({ next }) => {
          if (isShowcase()) throw new TRPCError({ code: 'FORBIDDEN', message: 'Not in the demo' });
          return next();
        });
        const router = t.router({ lend: open.mutation(() => db.loan.create({})) });
        const caller = t.createCallerFactory(router)({});

        const app = new Hono();
        app.use('/trpc/*', trpcServer({ router, endpoint: \`\${basePath()}/trpc\` }));
        app.post('/loans', () => caller.lend());
      `,
    });
    assert.deepEqual(flows, ['POST /loans writes Loan', 'POST /trpc/lend writes Loan ← app.ts']);
  });

  it("start at a contract that ts-rest's fetch handler serves", async () => {
    const flows = await flowsOf(box, {
      ...BASE,
      'package.json': manifest('@ts-rest/core', '@ts-rest/serverless', '@prisma/client'),
      'api.ts': `
        import { initContract } from '@ts-rest/core';
        import { fetchRequestHandler, tsr } from '@ts-rest/serverless/fetch';
        import { db } from './db';

        const members = (handler) => (args) => (args.headers.authorization ? handler(args) : refuse(401));
        const contract = initContract().router({ close: { method: 'DELETE', path: '/v1/loans/:id' } });
        const router = tsr.router(contract, { close: members(async () => db.loan.delete({})) });
        export const serve = (request) => fetchRequestHandler({ request, contract, router });
      `,
    });
    assert.deepEqual(flows, ['DELETE /v1/loans/{id} [members] writes Loan']);
  });

  it("reach a job of the project's own system, which counts only where something asks for it", async () => {
    const flows = await flowsOf(box, {
      ...BASE,
      'package.json': manifest('@prisma/client'),
      'jobs.ts': `
        import { db } from './db';
        export const remind = { trigger: { name: 'remind' }, handler: async () => db.loan.updateMany({}) };
        export const menuItem = { name: 'print', run() {} };
      `,
      'desk.ts': "export const close = (jobs) => jobs.triggerJob({ name: 'remind' });",
    });
    assert.deepEqual(flows, ['remind writes Loan ← desk.ts']);
  });

  it("reach the worker of a queue object of the project's own", async () => {
    const flows = await flowsOf(box, {
      ...BASE,
      'package.json': manifest('@prisma/client'),
      'queues.ts': `
        const lazyQueue = (name) => ({ name, enqueue: (data) => provider().send(name, data) });
        export const reminders = lazyQueue('reminders');
      `,
      'worker.ts': `
        import { db } from './db';
        import { reminders } from './queues';

        const remind = () => db.loan.updateMany({});
        export const start = (client) => client.createRunner(reminders, { run: remind });
      `,
      'desk.ts': `
        import { reminders } from './queues';
        export const close = () => reminders.enqueue({});
      `,
    });
    assert.deepEqual(flows, ['reminders writes Loan ← desk.ts']);
  });

  it("reach a job class's perform, and the own methods of a Sequelize row", async () => {
    const flows = await flowsOf(box, {
      'package.json': manifest('sequelize', 'sequelize-typescript'),
      'tasks.ts': `
        import { Column, Model, Table } from 'sequelize-typescript';

        @Table({ tableName: 'loans' })
        class Loan extends Model {
          @Column note: string;
          close() {
            return this.destroy();
          }
        }
        class CloseTask extends BaseTask {
          async perform({ id }) {
            const loan = await Loan.findByPk(id);
            await loan.close();
          }
        }
        export const closeLater = (id) => new CloseTask().schedule({ id });
      `,
    });
    assert.deepEqual(flows, ['CloseTask writes loans ← tasks.ts']);
  });

  it("have a global guard of Nest only where the metadata that it waits for is set, and a decorator's job", async () => {
    const flows = await flowsOf(box, {
      'package.json': manifest('@nestjs/core', '@nestjs/common'),
      'desk.ts': `
        import { Controller, Get, Module, SetMetadata } from '@nestjs/common';
        import { APP_GUARD } from '@nestjs/core';

        const Members = () => SetMetadata('members', true);
        const OnJob = (options) => SetMetadata('job', options);
        class MemberGuard {
          canActivate(context) {
            const isWanted = this.reflector.get('members', context.getHandler());
            if (!isWanted) return true;
            return isMember(context);
          }
        }
        @Controller()
        class Desk {
          @Get('hours') hours() {}
          @Get('loans') @Members() loans() {
            this.jobs.queue({ name: 'count' });
          }
          @OnJob({ name: 'count' }) count() {}
        }
        @Module({ controllers: [Desk], providers: [{ provide: APP_GUARD, useClass: MemberGuard }] })
        export class Library {}
      `,
    });
    assert.deepEqual(flows, ['GET /hours', 'GET /loans [MemberGuard]', 'count ← desk.ts']);
  });

  it("pass Nest's command bus and its provider tokens", async () => {
    const flows = await flowsOf(box, {
      ...BASE,
      'package.json': manifest('@nestjs/core', '@nestjs/common', '@nestjs/cqrs', '@prisma/client'),
      'desk.ts': `
        import { Controller, Delete, Inject, Module, Post } from '@nestjs/common';
        import { CommandBus, CommandHandler } from '@nestjs/cqrs';
        import { db } from './db';

        class Lend {}
        @CommandHandler(Lend)
        class LendHandler {
          execute() {
            return db.loan.create({});
          }
        }
        class Ledger {
          close() {
            return db.loan.delete({});
          }
        }
        @Controller('loans')
        class Desk {
          constructor(private bus: CommandBus, @Inject('LEDGER') private ledger) {}
          @Post() lend() {
            return this.bus.execute(new Lend());
          }
          @Delete() close() {
            return this.ledger.close();
          }
        }
        @Module({ controllers: [Desk], providers: [LendHandler, { provide: 'LEDGER', useClass: Ledger }] })
        export class Library {}
      `,
    });
    assert.deepEqual(flows, ['DELETE /loans writes Loan', 'POST /loans writes Loan']);
  });

  it('begin at the clients that oazapfts and openapi-react-query give', async () => {
    const flows = await flowsOf(box, {
      'package.json': manifest('express', '@oazapfts/runtime', 'openapi-fetch', 'openapi-react-query'),
      'app.js': "require('express')().put('/api/loans/:id', (req, res) => {});",
      'sdk.ts': `
        import { runtime } from '@oazapfts/runtime';

        const sdk = runtime({ baseUrl: '/api' });
        export const renew = (id, options) => sdk.fetchJson(\`/loans/\${id}\`, sdk.json({ ...options, method: 'PUT' }));
      `,
      'hooks.ts': `
        import createFetchClient from 'openapi-fetch';
        import createHooks from 'openapi-react-query';

        const api = createHooks(createFetchClient({ baseUrl: '/api' }));
        export const useRenew = () => api.useMutation('put', '/loans/{id}');
      `,
    });
    assert.deepEqual(flows, ['PUT /api/loans/{id} ← hooks.ts, sdk.ts']);
  });

  it("begin surely at an interface's method that takes a URL", async () => {
    const engine = await indexed(box, {
      'server/package.json': manifest('express'),
      'server/app.js': "require('express')().post('/api/loans', (req, res) => {});",
      'web/package.json': manifest('vue'),
      'web/client.ts': `
        interface Transport {
          post(url: string): Promise<unknown>;
        }
        export const lend = (transport: Transport) => transport.post('/api/loans');
      `,
    });
    const { items } = await engine.run('callers', { target: 'POST /api/loans' });
    assert.deepEqual(
      items.map(({ certainty }) => certainty),
      ['static'],
    );
  });

  it("begin at a client's method that hands axios's own to a helper", async () => {
    const flows = await flowsOf(box, {
      'package.json': manifest('express', 'axios'),
      'app.js': "require('express')().post('/api/loans', (req, res) => {});",
      'client.ts': `
        import axios from 'axios';

        const attempt = (send: (url: string) => Promise<unknown>, url: string) => send(url).catch(() => null);
        export const lend = () => attempt(axios.post, '/api/loans');
      `,
    });
    assert.deepEqual(flows, ['POST /api/loans ← client.ts']);
  });
});
