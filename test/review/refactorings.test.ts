import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { reviewable } from './reviewing';

const NEST = {
  'package.json': manifest('@nestjs/common'),
  'roles.ts': `
    import { SetMetadata } from '@nestjs/common';

    export enum Role { admin, guest }
    export const KEEPERS = [Role.admin];
    export const Roles = (...roles) => SetMetadata('roles', roles);
    export const KeepersOnly = () => Roles(Role.admin);
    export class RolesGuard {}
  `,
  'beds.ts': `
    import { Controller, Get, UseGuards } from '@nestjs/common';
    import { KEEPERS, KeepersOnly, Role, Roles, RolesGuard } from './roles';

    @Controller('beds')
    @UseGuards(RolesGuard)
    export class Beds {
      @Get()
      @Roles(Role.admin)
      list() {}
    }
  `,
};

const EXPRESS = {
  'package.json': manifest('express'),
  'rights.js': "module.exports = { keeper: ['manageBeds'], guest: ['seeBeds'] };",
  'app.js': `
    const rights = require('./rights');
    const app = require('express')();

    const may = (right) => (req, res, next) => (rights[req.user.role].includes(right) ? next() : res.sendStatus(403));

    app.route('/beds').post(may('manageBeds'), (req, res) => res.end());
  `,
};

const FASTAPI = {
  'requirements.txt': 'fastapi',
  'app.py': `
    from typing import Annotated
    from fastapi import FastAPI
    from pydantic import BaseModel, Field, computed_field

    app = FastAPI()

    class Bed(BaseModel):
        area: int

    @app.get("/bed", response_model=Bed)
    def bed():
        pass
  `,
  'web.js': "export const area = async () => (await (await fetch('/bed')).json()).area;",
};

const RESTX = {
  'requirements.txt': 'flask\nflask-restx\nflask-login',
  'app.py': `
    from flask import Flask
    from flask_login import login_required
    from flask_restx import Api, Namespace, Resource

    beds = Namespace("beds", decorators=[login_required])

    @beds.route("")
    class Beds(Resource):
        def delete(self):
            pass

    Api(Flask(__name__)).add_namespace(beds)
  `,
};

const NEXT = {
  'package.json': manifest('next'),
  'pages/api/bed.js': `
    export default function bed(req, res) {
      if (req.method === 'GET') res.json({});
      else if (req.method === 'PUT') res.end();
      else res.status(405).end();
    }
  `,
  'web.js': "export const save = () => fetch('/api/bed', { method: 'PUT' });",
};

const KOA = {
  'package.json': manifest('koa', 'koa-router'),
  'app.js': `
    const router = require('koa-router')();
    const FOR_KEEPERS = { role: 'admin' };

    const auth = ({ role }) => (ctx, next) => (ctx.state.user?.role === role ? next() : ctx.throw(403));

    router.get('/bed', auth({ role: 'admin' }), (ctx) => {
      ctx.body = { area: 1 };
    });

    new (require('koa'))().use(router.routes());
  `,
  'web.js': FASTAPI['web.js'],
};

const GUARDED_FASTAPI = {
  'requirements.txt': 'fastapi',
  'app.py': `
    from dataclasses import dataclass
    from fastapi import Depends, FastAPI, HTTPException

    app = FastAPI()

    def keeper(request):
        if not request.user:
            raise HTTPException(401)

    @dataclass
    class Context:
        user: object = Depends(keeper)

    @app.delete("/bed")
    def clear(user=Depends(keeper)):
        pass
  `,
};

const HONO = {
  'package.json': manifest('hono', '@trpc/server'),
  'app.ts': `
    import { initTRPC, TRPCError } from '@trpc/server';
    import { Hono } from 'hono';

    const t = initTRPC.create();
    const signedIn = t.procedure.use(({ ctx, next }) => {
      if (!ctx.user) throw new TRPCError({ code: 'UNAUTHORIZED' });
      return next();
    });
    const forKeepers = signedIn;
    export const appRouter = t.router({ dig: forKeepers.mutation(() => 1) });

    const beds = new Hono().get('/all', (c) => c.json([]));
    export default new Hono().route('/beds', beds).get('/seeds', (c) => c.json([]));
  `,
  'web.ts': "export const load = () => [fetch('/beds/all'), fetch('/seeds')];",
};

describe('a review of another way to say the same', () => {
  const box = useSandbox();

  it('follows roles into a list and into a decorator', async () => {
    const { findings } = await reviewable(box, NEST);
    assert.deepEqual(await findings({ 'beds.ts': ['Role.admin', '...KEEPERS'] }), []);
    assert.deepEqual(await findings({ 'beds.ts': ['@Roles(Role.admin)', '@KeepersOnly()'] }), []);
    assert.deepEqual(await findings({ 'beds.ts': ['@Roles(Role.admin)', ''] }), [
      'error lost-guard GET /beds @ beds.ts',
    ]);
  });

  it("counts a guard for all of a route's methods", async () => {
    const { findings } = await reviewable(box, EXPRESS);
    assert.deepEqual(await findings({ 'app.js': [".post(may('manageBeds'), ", ".all(may('manageBeds')).post("] }), []);
  });

  it('tells a renamed right from a lesser one', async () => {
    const { findings } = await reviewable(box, EXPRESS);
    const renamed = ['manageBeds', 'beds:write'];
    assert.deepEqual(await findings({ 'app.js': renamed, 'rights.js': renamed }), [
      'warning lost-guard POST /beds @ app.js',
    ]);
    assert.deepEqual(await findings({ 'app.js': ['manageBeds', 'seeBeds'] }), ['error lost-guard POST /beds @ app.js']);
  });

  it('knows computed fields, and an alias in an annotation', async () => {
    const { findings } = await reviewable(box, FASTAPI);
    const asField = (text) => findings({ 'app.py': ['area: int', text] });
    assert.deepEqual(await asField('@computed_field\n    def area(self) -> int:\n        return 1'), []);
    assert.deepEqual(await asField('size: Annotated[int, Field(serialization_alias="area")]'), []);
    assert.deepEqual(await asField('size: int'), ['error removed-field area @ web.js']);
  });

  it("counts a namespace's decorators", async () => {
    const { findings } = await reviewable(box, RESTX);
    assert.deepEqual(await findings({ 'app.py': [', decorators=[login_required]', ''] }), [
      'error lost-guard DELETE /beds @ app.py',
    ]);
  });

  it("follows a guard's options into a constant, and doubts a body that is set another way", async () => {
    const { findings } = await reviewable(box, KOA);
    assert.deepEqual(await findings({ 'app.js': ["auth({ role: 'admin' })", 'auth({ ...FOR_KEEPERS })'] }), []);
    for (const body of ['ctx.response.body = { area: 1 }', 'ctx.body = {};\n  ctx.body.area = 1'])
      assert.deepEqual(await findings({ 'app.js': ['ctx.body = { area: 1 }', body] }), [
        'warning removed-field area @ web.js',
      ]);
  });

  it("reads a dataclass's dependencies, and doubts a guard that is applied another way", async () => {
    const { findings } = await reviewable(box, GUARDED_FASTAPI);
    const route = '@app.delete("/bed")\ndef clear(user=Depends(keeper))';
    const appended = 'app.router.dependencies.append(Depends(keeper))\n\n@app.delete("/bed")\ndef clear()';
    assert.deepEqual(await findings({ 'app.py': ['user=Depends(keeper)', 'context: Context = Depends()'] }), []);
    assert.deepEqual(await findings({ 'app.py': [route, appended] }), ['warning lost-guard DELETE /bed @ app.py']);
    assert.deepEqual(await findings({ 'app.py': ['user=Depends(keeper)', ''] }), [
      'error lost-guard DELETE /bed @ app.py',
    ]);
  });

  it('is sure of a route that stands before the place to which its guard has moved', async () => {
    const app = (first, between, second) => `
      const app = require('express')();
      const keeper = (req, res, next) => (req.user ? next() : res.sendStatus(401));

      app.post('/beds', ${first}(req, res) => res.end());
      ${between}
      app.put('/beds', ${second}(req, res) => res.end());
    `;
    const { findings } = await reviewable(box, { ...EXPRESS, 'app.js': app('keeper, ', '', 'keeper, ') });
    assert.deepEqual(await findings({ 'app.js': app('', 'app.use(keeper);', '') }), [
      'error lost-guard POST /beds @ app.js',
    ]);
  });

  it('follows a mounted handler and joined procedures', async () => {
    const { findings } = await reviewable(box, HONO);
    assert.deepEqual(await findings({ 'app.ts': [".route('/beds', beds)", ".mount('/beds', beds.fetch)"] }), []);
    assert.deepEqual(await findings({ 'app.ts': ['= signedIn;', '= t.procedure.concat(signedIn);'] }), []);
  });

  it('reads the methods that a handler looks up in a list', async () => {
    const { findings } = await reviewable(box, NEXT);
    const inList = (methods) =>
      findings({ 'pages/api/bed.js': ["req.method === 'PUT'", `${methods}.includes(req.method)`] });
    assert.deepEqual(await inList("['PUT', 'PATCH']"), []);
    assert.deepEqual(await inList("['PATCH']"), ['error broken-request PUT /api/bed @ web.js']);
  });
});
