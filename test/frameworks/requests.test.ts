import assert from 'node:assert/strict';
import { indexed, manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';

const SERVER = `const app = require('express')();
for (const path of ['/api/users', '/api/users/:id', '/api/users/me']) app.get(path, () => {});
app.post('/api/users', () => {});
app.delete('/api/users/:id', () => {});`;

describe('requests', () => {
  const box = useSandbox();

  /** A comment `→ ROUTE` names what its line reaches, `→ no route` an unmatched call; other lines make no request. */
  async function assertRequests(path: string, client: string) {
    const engine = await indexed(box, {
      'package.json': manifest('express', 'axios'),
      'server.js': SERVER,
      [path]: client,
    });
    const found = (await engine.run('requests', {})).items.map(
      ({ line, routes }) => `${line} ${routes.map((id) => id.split(':')[2]).join() || 'no route'}`,
    );
    assert.deepEqual(
      found,
      client.split('\n').flatMap((text, at) => (text.includes('→') ? [`${at + 1} ${text.split('→ ')[1]}`] : [])),
    );
  }

  it("takes a library's function around a path to add a base", () =>
    assertRequests(
      'client.js',
      `import { withBasePath } from '@acme/paths';
      import urlJoin from 'url-join';
      export const list = () => fetch(withBasePath('/api/users?page=1')); // → GET /api/users
      export const show = (id) => fetch(withBasePath(\`/api/users/\${id}\`)); // → GET /api/users/{id}
      export const logo = () => fetch(withBasePath('/logo.svg')); // → no route
      export const me = () => fetch(urlJoin(process.env.ORIGIN, '/api/', '/users/me')); // → GET /api/users/me`,
    ));

  it("reads Node's own client, but for a proxy's request", () =>
    assertRequests(
      'client.js',
      `const http = require('node:http');
      const https = require('https');
      exports.list = (done) => http.get('http://localhost:3000/api/users', done); // → GET /api/users
      exports.add = (done) => http.request({ port: 3000, path: '/api/users', method: 'POST' }, done); // → POST /api/users
      exports.remove = (id) => http.request(\`\${process.env.ORIGIN}/api/users/\${id}\`, { method: 'DELETE' }); // → DELETE /api/users/{id}
      exports.other = (done) => https.get({ hostname: 'api.github.com', path: '/api/users' }, done);
      exports.proxy = (req) => http.request({ port: 3001, path: req.url });`,
    ));

  it('takes the URL from the copy that an interceptor returns', () =>
    assertRequests(
      'client.js',
      `import axios from 'axios';
const client = axios.create();
client.interceptors.request.use((config) => ({ ...config, url: '/api' + config.url }));
client.post('/users'); // → POST /api/users`,
    ));

  it("takes Python's own urlopen, which posts data", () =>
    assertRequests(
      'client.py',
      `from urllib.request import Request, urlopen
urlopen("http://localhost:3000/api/users/me")  # → GET /api/users/me
urlopen(Request("http://localhost:3000/api/users", data=b""))  # → POST /api/users
urlopen(Request("http://localhost:3000/api/users/7", method="DELETE"))  # → DELETE /api/users/{id}`,
    ));

  it("takes a client's default method, and the options that follow a body", () =>
    assertRequests(
      'client.js',
      `import axios from 'axios';
import superagent from 'superagent';
import wretch from 'wretch';
axios.create({ baseURL: '/api', method: 'post' })({ url: '/users' }); // → POST /api/users
axios.create({ baseURL: '/old' }).post('/users', {}, { baseURL: '/api' }); // → POST /api/users
fetch(new Request('/api/users'), { method: 'POST' }); // → POST /api/users
superagent('DELETE', '/api/users/1'); // → DELETE /api/users/{id}
wretch('/api').post({}, '/users'); // → POST /api/users
wretch('/old').url('/api/users', true).get('/me'); // → GET /api/users/me`,
    ));

  it('resolves a relative path as a browser does', () =>
    assertRequests(
      'client.js',
      `fetch(new URL('users', 'http://localhost/api/index.html')); // → GET /api/users
fetch(new URL('../users/me', 'http://localhost/api/teams/')); // → GET /api/users/me`,
    ));

  it('follows a list of URLs into the wrapper that asks for each', () =>
    assertRequests(
      'web.ts',
      `const fetchAll = (urls: string[]) => Promise.all(urls.map((url) => fetch(url)));
      export const load = () => fetchAll(['/api/users/me']); // → GET /api/users/me`,
    ));

  it('matches the calls of libraries', () =>
    assertRequests(
      'web.ts',
      `import axios from 'axios'; import ky from 'ky'; import { HttpClient } from '@angular/common/http';
      const api = axios.create({ baseURL: process.env.API_URL + '/api' });
      export async function run(id: string, http: HttpClient) {
        fetch(\`/api/users/\${id}?full=1\`); // → GET /api/users/{id}
        fetch(new URL('/api/users/me', location.origin)); // → GET /api/users/me
        fetch('http://localhost:3000/api/users/', { method: 'post' }); // → POST /api/users
        (await api.delete('users/' + id)).headers.get('etag'); // → DELETE /api/users/{id}
        axios({ url: '/api/users', method: 'POST' }); // → POST /api/users
        ky.extend({ prefixUrl: '/api' }).get('users'); // → GET /api/users
        http.get('/api/users/7'); // → GET /api/users/{id}
        fetch('/api/users', { method: 'PUT' }); // → no route
        fetch('https://api.elsewhere.org/api/users'); // → no route
        new Map().get('/api/users');
      }`,
    ));

  it('matches the calls of request', () =>
    assertRequests(
      'sync.js',
      `const request = require('request');
      request({ uri: 'http://localhost/api/users', method: 'POST' }, () => {}); // → POST /api/users
      request.defaults({ baseUrl: '/api' }).del('/users/7'); // → DELETE /api/users/{id}`,
    ));

  it("matches jQuery's calls", () =>
    assertRequests(
      'page.js',
      `function load(id) {
        $.getJSON('/api/users/' + id); // → GET /api/users/{id}
        jQuery.post('/api/users', {}); // → POST /api/users
        $.ajax({ url: '/api/users/' + id, type: 'DELETE' }); // → DELETE /api/users/{id}
        $.ajax('/api/users', { method: 'post' }); // → POST /api/users
        $('li').get(0);
      }`,
    ));

  it('takes one case of a switch at a time', () =>
    assertRequests(
      'web.js',
      `export function load(view) {
        let url = '/api';
        switch (view) {
          case 'team':
          case 'all':
            url += '/users';
            break;
          default:
            url += '/users/me';
        }
        return url;
      }
      fetch(load('team')); // → GET /api/users
      fetch(load('profile')); // → GET /api/users/me`,
    ));

  it('takes an SWR key for no URL where the fetcher makes its own request', () =>
    assertRequests(
      'web.js',
      `import useSWR from 'swr';
      export function useUsers(fetcher) {
        useSWR('/api/users', fetcher); // → GET /api/users
        useSWR(['profile', 1], fetcher);
        useSWR('users/me', () =>
          fetch('/api/users/me'), // → GET /api/users/me
        );
      }`,
    ));

  it("puts a request where a project's own wrapper is given its URL", () =>
    assertRequests(
      'web.ts',
      `const send = (method, url) => fetch(/^https?:/.test(url) ? url : '/api' + url, { method });
      function useApi() { return { get: (url) => send('GET', url), del: (url) => send('DELETE', url) }; }
      function useRemove(path) { const { del } = useApi(); return { run: () => del(path) }; }
      class Client {
        constructor(private base: string) {}
        post(path: string) { return fetch(this.base + path, { method: 'POST' }); }
      }
      export function Page({ id }) {
        useApi().get('/users/me'); // → GET /api/users/me
        useRemove(\`/users/\${id}\`); // → DELETE /api/users/{id}
        new Client('/api/').post('users'); // → POST /api/users
      }`,
    ));

  it("matches Python's clients", () =>
    assertRequests(
      'job.py',
      `import httpx, requests
def run(host, id):
    requests.get(f"{host}/api/users/{id}")  # → GET /api/users/{id}
    with httpx.Client(base_url="http://api:8000/api") as client:
        client.post("/users").json().get("id")  # → POST /api/users`,
    ));

  it("chooses among procedures of one name by the URL of a tRPC client's link", async () => {
    const engine = await indexed(box, {
      'package.json': manifest('express', '@trpc/server', '@trpc/client'),
      'server.ts': `
        import express from 'express';
        import { initTRPC } from '@trpc/server';
        import { createExpressMiddleware } from '@trpc/server/adapters/express';

        const t = initTRPC.create();
        const members = t.router({ loans: t.procedure.query(() => []) });
        const staff = t.router({ loans: t.procedure.query(() => []) });

        const app = express();
        app.use('/rpc/members', createExpressMiddleware({ router: members }));
        app.use('/rpc/staff', createExpressMiddleware({ router: staff }));
      `,
      'web.ts': `
        import { createTRPCClient, httpBatchLink } from '@trpc/client';

        const client = createTRPCClient({ links: [httpBatchLink({ url: '/rpc/staff' })] });
        export const loans = () => client.loans.query();
      `,
    });
    const { items } = await engine.run('requests', {});
    const reached = items.flatMap(({ routes }) => routes.map((id) => id.split(':')[2]));
    assert.deepEqual(reached, ['GET /rpc/staff/loans']);
  });

  it('lists the routes that no client calls', async () => {
    const engine = await indexed(box, {
      'server.js': SERVER,
      'web.js': "fetch('/api/users'); fetch('/api/users/1'); fetch('/api/users/me');",
    });
    assert.deepEqual(
      (await engine.run('routes', { uncalled: true })).items.map(({ method }) => method),
      ['POST', 'DELETE'],
    );
  });
});
