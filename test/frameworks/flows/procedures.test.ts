import assert from 'node:assert/strict';
import { flowsOf, manifest } from '../../tools/indexed';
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
