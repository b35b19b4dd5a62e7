import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { indexedAsWritten } from '../tools/spellings';

describe('what is open to a stranger', () => {
  const box = useSandbox();
  const open = async (files) => {
    const { items } = await (await indexedAsWritten(box, files)).run('entries', { unguarded: true });
    return items.map(({ name }) => name);
  };

  const MIDDLEWARE = {
    'a list of public paths from another file': `
      import { publicPaths } from './paths';

      export default auth(({ nextUrl, auth: session }) => {
        const isPublic = publicPaths.includes(nextUrl.pathname);
        if (!session && !isPublic) return Response.redirect(new URL('/login', nextUrl));
      });
    `,
    'an early return': `
      export function middleware({ nextUrl, cookies }) {
        if (['/api/hours'].some((path) => nextUrl.pathname.startsWith(path))) return;
        const url = nextUrl.clone();
        url.pathname = '/login';
        if (!cookies.has('session')) return Response.redirect(url);
      }
    `,
    'a protected prefix': `
      export function proxy(request) {
        const { pathname } = new URL(request.url);
        if (pathname.startsWith('/api/loans') && !request.cookies.has('session')) return new Response('', { status: 401 });
      }
    `,
    "Clerk's matcher": `
      import { clerkMiddleware, createRouteMatcher } from '@clerk/nextjs/server';

      const isProtected = createRouteMatcher(['/api/loans(.*)']);
      export default clerkMiddleware(async (auth, request) => {
        if (isProtected(request)) await auth.protect();
      });
    `,
  };
  for (const [name, middleware] of Object.entries(MIDDLEWARE))
    it(`follows from middleware with ${name}`, async () => {
      const files = {
        'package.json': manifest('next'),
        'paths.ts': "export const publicPaths = ['/', '/api/hours'];",
        'app/api/hours/route.ts': 'export function GET() {}',
        'app/api/loans/[id]/route.ts': 'export function GET() {}',
        'middleware.ts': middleware,
      };
      assert.deepEqual(await open(files), ['GET /api/hours']);
    });

  it('includes a route that only another application of the repository guards', async () => {
    const application = (guard) => `
      const { expressjwt } = require('express-jwt');

      require('express')().get('/loans', ${guard}() => {});
    `;
    const files = {
      'desk/package.json': manifest('express'),
      'desk/app.js': application('expressjwt(options), '),
      'kiosk/package.json': manifest('express'),
      'kiosk/app.js': application(''),
    };
    assert.deepEqual(await open(files), ['GET /loans']);
  });

  it("follows from a handler's own way of sending them off", async () => {
    const route = (body) => `export async function POST(request) {\n  ${body}\n}`;
    const files = {
      'package.json': manifest('next'),
      'app/hidden/route.ts': route('const session = await auth();\n  if (!session?.user) return notFound();'),
      'app/asserted/route.ts': route("invariant(await auth(), 'Please sign in');"),
      'app/signed/route.ts': `import stripe from 'stripe';\n${route('stripe.webhooks.constructEvent(await request.text());')}`,
      'app/closed/route.ts': route("return new Response('Registration is disabled', { status: 403 });"),
      'app/forgiving/route.ts': route('try {\n    await requireUser(request);\n  } catch {}'),
    };
    assert.deepEqual(await open(files), ['POST /closed', 'POST /forgiving']);
  });

  it("follows from a NestJS module's middleware", async () => {
    const files = {
      'package.json': manifest('@nestjs/common'),
      'app.ts': `
        import { Controller, Get, Post, RequestMethod, UnauthorizedException } from '@nestjs/common';

        class Members {
          use(request, response, next) {
            if (!request.user) throw new UnauthorizedException();
            next();
          }
        }

        @Controller('loans')
        class Loans {
          @Get() list() {}
          @Post() lend() {}
        }

        export class App {
          configure(consumer) {
            consumer.apply(Members).exclude({ path: 'loans', method: RequestMethod.GET }).forRoutes(Loans);
          }
        }
      `,
    };
    assert.deepEqual(await open(files), ['GET /loans']);
  });

  it("follows from FastAPI's callable objects, and from a dependency that forgives", async () => {
    const files = {
      'main.py': `
        from fastapi import Depends, FastAPI, HTTPException

        app = FastAPI()

        def current_user(token=None):
            if not token:
                raise HTTPException(401)

        def visitor(token=None):
            try:
                return current_user(token)
            except HTTPException:
                return None

        class Role:
            def __call__(self, user=Depends(current_user)):
                return user

        @app.get("/loans", dependencies=[Depends(Role())])
        def loans(): ...

        @app.get("/hours")
        def hours(user=Depends(visitor)): ...
      `,
    };
    assert.deepEqual(await open(files), ['GET /hours']);
  });
});
