import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

const SERVER = {
  'package.json': manifest('express', 'react'),
  'server/app.ts': `
    const app = require('express')();
    app.post('/api/seeds', () => {});
    app.post('/api/seeds/:id', () => {});
    app.post('/api/pots', () => {});
  `,
};

/** In each, the last line is the one that settles the URL. */
const CLIENTS = {
  'a factory': `
    const resource = (name) => ({ create: () => post(\`/api/\${name}\`) });
    const seeds = resource('seeds');
    export const sow = () => seeds.create();`,
  "a subclass's constructor": `
    class Resource {
      constructor(private name) {}
      create() {
        return post(\`/api/\${this.name}\`);
      }
    }
    class Seeds extends Resource {
      constructor() {
        super('seeds');
      }
    }
    export const sow = (seeds: Seeds) => seeds.create();`,
  "a subclass's getter": `
    abstract class Resource {
      abstract get path(): string;
      create() {
        return post(this.path);
      }
    }
    class Seeds extends Resource {
      get path() {
        return '/api/seeds';
      }
    }
    export const sow = () => new Seeds().create();`,
  'a static member': `
    class Resource {
      static create() {
        return post(this.endpoint);
      }
    }
    class Seeds extends Resource {
      static endpoint = '/api/seeds';
    }
    export const sow = () => Seeds.create();`,
  'bound arguments': `
    const under = (base, path) => post(base + path);
    const toApi = under.bind(null, '/api');
    export const sow = () => toApi('/seeds');`,
  'a context without a type': `
    import { createContext, useContext } from 'react';
    const Api = createContext(null);
    export const Garden = () => <Api.Provider value={{ send: (path) => post(\`/api\${path}\`) }} />;
    export const sow = () => useContext(Api).send('/seeds');`,
  'a format': `
    import { format } from 'node:util';
    export const sow = () => post(format('/api/%s', 'seeds'));`,
  'a tag': `
    import { path } from 'some-sdk';
    export const sow = () => post(path\`/api/seeds\`);`,
};

describe('a request whose URL was told earlier', () => {
  const box = useSandbox();

  for (const [name, client] of Object.entries(CLIENTS))
    it(`is found through ${name}`, async () => {
      const text = `\n    const post = (url) => fetch(url, { method: 'POST' });${client}`;
      const { callers } = await questionsAbout(box, { ...SERVER, 'web/seeds.tsx': text });
      assert.deepEqual(await callers('POST /api/seeds'), [`web/seeds.tsx:${text.trim().split('\n').length}`]);
      assert.deepEqual(await callers('POST /api/pots'), []);
    });

  it('leads from what a context declares to what its provider gives', async () => {
    const { engine } = await questionsAbout(box, {
      ...SERVER,
      'web/context.ts': `
        import { createContext } from 'react';
        export const GardenContext = createContext<Garden | null>(null);
        interface Garden {
          sow: () => void;
        }
      `,
      'web/provider.tsx': `
        import { GardenContext } from './context';
        export function Provider({ children }) {
          const sow = () => fetch('/api/seeds', { method: 'POST' });
          return <GardenContext value={{ sow }}>{children}</GardenContext>;
        }
      `,
      'web/button.tsx': `
        import { use } from 'react';
        import { GardenContext } from './context';
        export function Button() {
          const garden = use(GardenContext);
          return <button onClick={() => garden.sow()} />;
        }
      `,
    });
    const { withoutTable } = await engine.run('trace', { target: 'Button' });
    assert.deepEqual(
      withoutTable.map(({ steps }) => steps.slice(0, 4).map(({ name }) => name)),
      [['Button', 'sow', 'sow', 'POST /api/seeds']],
    );
  });
});

describe("Next.js's rewrites and redirects", () => {
  const box = useSandbox();

  it('lead a URL that reaches nothing by itself to its route or screen', async () => {
    const { callers } = await questionsAbout(box, {
      'package.json': manifest('next'),
      'next.config.js': `
        module.exports = {
          redirects: async () => [{ source: '/plants/:id', destination: '/seeds/:id?from=plants', permanent: true }],
          async rewrites() {
            return {
              beforeFiles: [{ source: '/v1/:path*', destination: '/api/:path*' }],
              fallback: [{ source: '/ping', has: [{ type: 'host', value: 'a' }], destination: '/api/seeds/1' }],
            };
          },
        };
      `,
      'app/api/seeds/[id]/route.ts': 'export function GET() {}',
      'app/seeds/[id]/page.tsx': 'export default function Seed() {}',
      'app/list.tsx': `
        export const load = (id) => fetch(\`/v1/seeds/\${id}\`);
        export const ping = () => fetch('/ping');
        export const other = () => fetch('/v1/pots/1');
        export const Old = () => <a href="/plants/7" />;
      `,
    });
    assert.deepEqual(await callers('GET /api/seeds/{id}'), ['app/list.tsx:1', 'app/list.tsx:2?']);
    assert.deepEqual(await callers('screen:/seeds/{id}'), ['app/list.tsx:4']);
  });
});
