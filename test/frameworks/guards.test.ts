import assert from 'node:assert/strict';
import { indexed, manifest, python } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';

describe('guards', () => {
  const box = useSandbox();

  async function guardsOf(files) {
    const { items } = await (await indexed(box, files)).run('entries', {});
    return Object.fromEntries(items.map(({ name, guards }) => [name, guards]));
  }

  it('are the Express middleware that can refuse, from where it is mounted on', async () => {
    const guards = await guardsOf({
      'package.json': manifest('express'),
      'app.ts': `
        import express from 'express';

        function loadUser(req, res, next) {
          req.user = req.session.user;
          next();
        }

        function members(req, res, next) {
          if (!req.user) return res.status(401).end();
          next();
        }

        const app = express();
        app.use(express.json(), loadUser);
        app.get('/prices', (req, res) => res.json([]));
        app.use('/account', members);
        app.get('/account/orders', (req, res) => res.json([]));
        app.get('/about', (req, res) => res.json({}));
      `,
    });
    assert.deepEqual(guards, { 'GET /about': [], 'GET /account/orders': ['members'], 'GET /prices': [] });
  });

  it('include what a rule names', async () => {
    const guards = await guardsOf({
      'package.json': manifest('express', 'acme-acl'),
      'ai-context.yaml': 'rules: [{ call: acme-acl#weigh, guard: true }]',
      'app.ts': `
        import { measure, weigh } from 'acme-acl';
        import express from 'express';

        const app = express();
        app.get('/orders', weigh('orders'), (req, res) => res.json([]));
        app.get('/prices', measure('prices'), (req, res) => res.json([]));
      `,
    });
    assert.deepEqual(guards['GET /prices'], []);
    assert.match(guards['GET /orders'].join(), /^weigh/);
  });

  it('are the FastAPI dependencies that can refuse', async () => {
    const guards = await guardsOf({
      'requirements.txt': 'fastapi',
      'main.py': python(`
        from fastapi import Depends, FastAPI, HTTPException

        app = FastAPI()

        def database():
            return {}

        def member(token: str = ""):
            if not token:
                raise HTTPException(status_code=401)

        @app.get("/prices")
        def prices(db=Depends(database)): ...

        @app.get("/orders")
        def orders(db=Depends(database), user=Depends(member)): ...
      `),
    });
    assert.deepEqual(guards, { 'GET /orders': ['member'], 'GET /prices': [] });
  });

  it("are Django's decorators and mixins", async () => {
    const guards = await guardsOf({
      'requirements.txt': 'django',
      'shop/settings.py': 'ROOT_URLCONF = "shop.urls"',
      'shop/urls.py': python(`
        from django.contrib.auth.decorators import login_required
        from django.contrib.auth.mixins import LoginRequiredMixin
        from django.urls import path
        from django.views import View
        from django.views.decorators.cache import never_cache

        @login_required
        def orders(request): ...

        @never_cache
        def prices(request): ...

        class Profile(LoginRequiredMixin, View):
            def get(self, request): ...

        urlpatterns = [path("orders", orders), path("prices", prices), path("profile", Profile.as_view())]
      `),
    });
    assert.deepEqual(guards, {
      'ANY /orders': ['login_required'],
      'ANY /prices': [],
      'ANY /profile': ['LoginRequiredMixin'],
    });
  });

  it('are lifted in NestJS by the opt-out that the global guard reads', async () => {
    const guards = await guardsOf({
      'package.json': manifest('@nestjs/common', '@nestjs/core'),
      'app.ts': `
        import { Controller, Get, Module, SetMetadata, UnauthorizedException } from '@nestjs/common';
        import { APP_GUARD, Reflector } from '@nestjs/core';

        const Public = () => SetMetadata('isPublic', true);

        class SessionGuard {
          constructor(private reflector: Reflector) {}

          canActivate(context) {
            if (this.reflector.get('isPublic', context.getHandler())) return true;
            if (!context.switchToHttp().getRequest().user) throw new UnauthorizedException();
            return true;
          }
        }

        @Controller()
        class Shop {
          @Get('orders')
          orders() {}

          @Public()
          @Get('prices')
          prices() {}
        }

        @Module({ controllers: [Shop], providers: [{ provide: APP_GUARD, useClass: SessionGuard }] })
        export class App {}
      `,
    });
    assert.deepEqual(guards, { 'GET /orders': ['SessionGuard'], 'GET /prices': [] });
  });

  it('include the check that a handler makes first, and --unguarded lists the others', async () => {
    const engine = await indexed(box, {
      'package.json': manifest('next', 'next-auth'),
      'app/api/orders/route.ts': `
        import { getServerSession } from 'next-auth';

        export async function GET() {
          return Response.json([]);
        }

        export async function POST() {
          const session = await getServerSession();
          if (!session) return new Response(null, { status: 401 });
          return Response.json({});
        }
      `,
    });
    const { items } = await engine.run('routes', { unguarded: true });
    assert.deepEqual(
      items.map(({ name }) => name),
      ['GET /api/orders'],
    );
  });
});
