import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

describe('what a library wires up at run time', () => {
  const box = useSandbox();

  it("holds tRPC's cache to the procedures that are served", async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('@trpc/server', '@trpc/react-query'),
      'server.ts': `
        import { initTRPC } from '@trpc/server';
        import { createHTTPServer } from '@trpc/server/adapters/standalone';

        const t = initTRPC.create();
        const router = t.router({
          loans: t.router({
            overdue: t.procedure.query(() => []),
          }),
        });
        createHTTPServer({ router });
      `,
      'renew.ts': `
        export const afterRenewing = (utils) => utils.loans.overdue.invalidate();
      `,
    });
    const renamed = ['overdue', 'late'];
    assert.deepEqual(await findings({ 'server.ts': renamed }), ['error broken-request GET /loans.overdue @ renew.ts']);
    assert.deepEqual(await findings({ 'server.ts': renamed, 'renew.ts': renamed }), [
      'warning removed-entry GET /loans.overdue @ server.ts',
    ]);
  });

  it("misses the handler of a command on Nest's bus", async () => {
    const { findings } = await reviewable(box, {
      'package.json': manifest('@nestjs/common', '@nestjs/cqrs'),
      'renew.ts': `
        import { CommandHandler } from '@nestjs/cqrs';

        export class RenewLoan {}

        @CommandHandler(RenewLoan)
        export class RenewHandler {
          execute() {}
        }
      `,
      'desk.ts': `
        import { RenewLoan } from './renew';

        export const renew = (bus) => bus.execute(new RenewLoan());
      `,
      'module.ts': `
        import { Module } from '@nestjs/common';
        import { RenewHandler } from './renew';

        @Module({ providers: [RenewHandler] })
        export class Loans {}
      `,
    });
    const lost = ['error broken-reference RenewLoan @ desk.ts'];
    assert.deepEqual(await findings({ 'renew.ts': ['@CommandHandler(RenewLoan)', ''] }), lost);
    assert.deepEqual(await findings({ 'module.ts': ['[RenewHandler]', '[]'] }), lost);
    const renamed = ['RenewHandler', 'Renewer'];
    assert.deepEqual(await findings({ 'renew.ts': renamed, 'module.ts': renamed }), []);
    const dynamic = ['[RenewHandler]', '[]', 'Loans {}', 'Loans { static all = { providers: [RenewHandler] }; }'];
    assert.deepEqual(await findings({ 'module.ts': dynamic }), ['warning broken-reference RenewLoan @ desk.ts']);
  });

  it("takes UploadThing's route for guarded while each kind of upload is", async () => {
    const { engine, change, findings } = await reviewable(box, {
      'package.json': manifest('next', 'uploadthing'),
      'app/api/uploads/route.ts': `
        import { createRouteHandler, createUploadthing } from 'uploadthing/next';
        import { currentUser } from '../../../session';

        const upload = createUploadthing();
        const router = {
          cover: upload(['image'])
            .middleware(async ({ req }) => {
              const user = await currentUser(req);
              if (!user) throw new Error('Unauthorized');
              return { id: user.id };
            })
            .onUploadComplete(() => {}),
        };
        export const { GET, POST } = createRouteHandler({ router });
      `,
      'session.ts': 'export const currentUser = (request) => request.user;',
    });
    const open = async () => (await engine.run('entries', { unguarded: true })).items.map(({ name }) => name);
    const edited = (...edit) => ({ 'app/api/uploads/route.ts': edit });
    assert.deepEqual(await open(), ['GET /api/uploads']);
    assert.deepEqual(await findings(edited("if (!user) throw new Error('Unauthorized');", '')), [
      'error lost-guard POST /api/uploads @ app/api/uploads/route.ts',
    ]);
    change(edited('const router = {', "const router = { scan: upload(['pdf']).onUploadComplete(() => {}),"));
    assert.deepEqual(await open(), ['GET /api/uploads', 'POST /api/uploads']);
  });

  it('names a reader of a claim that a token no longer has, also in the file that signs it', async () => {
    const { engine, change } = await reviewable(box, {
      'package.json': manifest('jsonwebtoken'),
      'tokens.js': `
        import jwt from 'jsonwebtoken';

        export const issue = (reader, key) => jwt.sign({ readerId: reader.id }, key);
        export const readerOf = (token, key) => jwt.verify(token, key).readerId;
      `,
    });
    change({ 'tokens.js': ['readerId:', 'sub:'] });
    const { blindSpots } = await engine.run('review', {});
    assert.deepEqual(
      blindSpots.map(({ name, line }) => [name, line]),
      [['readerId', 4]],
    );
  });
});
