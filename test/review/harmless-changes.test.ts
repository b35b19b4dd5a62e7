import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Reviewable, reviewable } from './reviewing';

const FILES = {
  'package.json': manifest('next', 'react'),
  'app/seeds/page.tsx': `
    export default function Seeds() {
      return <h1>Seeds</h1>;
    }
  `,
  'app/page.tsx': `
    import Link from 'next/link';

    export default function Home() {
      return <Link href="/seeds">Seeds</Link>;
    }
  `,
  'app/api/beds/route.ts': `
    import { failure, success } from '../../../lib/replies';

    export async function GET(request: Request) {
      if (request.url.endsWith('.txt')) return new Response('north');
      if (request.url.endsWith('.xml')) return failure(406);
      return Response.json({ beds: ['north'] });
    }
  `,
  'lib/replies.ts': `
    export const success = (data: object) => Response.json({ data });
    export const failure = (status: number) => Response.json({ error: true }, { status });
  `,
  'lib/beds.ts': `
    async function request(path: string) {
      const response = await fetch(path);
      const reply = await response.json();
      return reply.data ?? reply;
    }

    export async function bedNames() {
      const reply = await request('/api/beds');
      return reply.beds;
    }
  `,
  'lib/shed.ts': `
    interface Counting {
      count(kind?: string): number;
    }

    export class Shed implements Counting {
      count: Counting['count'] = () => 1;

      weigh(): number {
        return 2;
      }
    }
  `,
  'lib/barn.ts': `
    import { Shed } from './shed';

    export class Barn extends Shed {
      total = () => this.count();
    }

    export const count = 1;
  `,
  'lib/report.ts': `
    import { Shed } from './shed';

    export function report(shed: Shed) {
      const tools = shed.count();
      return tools * shed.weigh();
    }
  `,
};

describe('review of a change that only looks like a break', () => {
  const box = useSandbox();
  let app: Reviewable;
  beforeEach(async () => {
    app = await reviewable(box, FILES);
  });

  it('leaves a bare parameter to the interface that types it', async () => {
    assert.deepEqual(await app.findings({ 'lib/shed.ts': ['= () => 1', '= (kind) => (kind ? 1 : 0)'] }), []);
    assert.deepEqual(await app.findings({ 'lib/shed.ts': ['weigh()', 'weigh(unit: string)'] }), [
      'error broken-reference Shed.weigh @ lib/report.ts',
    ]);
  });

  it('reports no lost field where a helper now makes the reply', async () => {
    const route = 'app/api/beds/route.ts';
    assert.deepEqual(await app.findings({ [route]: ['Response.json(', 'success('] }), []);
    assert.deepEqual(await app.findings({ [route]: ['{ beds:', '{ plots:'] }), [
      'error removed-field beds @ lib/beds.ts',
    ]);
  });

  it('follows a redirect to a moved screen, and is unsure where it is not read', async () => {
    const moved = { 'app/seeds': null, 'app/packets/page.tsx': FILES['app/seeds/page.tsx'] };
    const config = `
      export default {
        redirects: () => [{ source: '/seeds', destination: '/packets', permanent: true }],
      };
    `;
    assert.deepEqual(await app.findings(moved), ['error broken-request screen:/seeds @ app/page.tsx']);
    assert.deepEqual(await app.findings({ ...moved, 'next.config.mjs': config }), [
      'warning removed-entry screen:/seeds @ app/packets/page.tsx',
    ]);
    const hosted = JSON.stringify({ redirects: [{ source: '/seeds', destination: '/packets' }] });
    assert.deepEqual(await app.findings({ ...moved, 'vercel.json': hosted }), [
      'warning broken-request screen:/seeds @ app/page.tsx',
    ]);
  });

  it('is unsure of a queue whose name is made at run time', async () => {
    const queues = await reviewable(box, {
      'package.json': manifest('bullmq'),
      'send.js': `
        import { Queue } from 'bullmq';
        export const water = () => new Queue('water').add('now', {});
      `,
      'work.js': `
        import { Worker } from 'bullmq';
        new Worker('water', () => {});
      `,
    });
    assert.deepEqual(await queues.findings({ 'work.js': ["'water'", 'process.env.STAGE + "water"'] }), [
      'warning orphan-job job:water @ send.js',
    ]);
    assert.deepEqual(await queues.findings({ 'work.js': ["'water'", 'process.argv[2]'] }), [
      'warning orphan-job job:water @ send.js',
    ]);
    assert.deepEqual(await queues.findings({ 'work.js': ["'water'", 'process.env.STAGE + "weed"'] }), [
      'error orphan-job job:water @ send.js',
    ]);
  });

  it('lets a runner of TypeScript find a script that was ported', async () => {
    const scripts = await reviewable(box, {
      'package.json': JSON.stringify({ scripts: { sow: 'node sow.js' } }),
      'sow.js': 'console.log(1);',
    });
    const ported = { 'sow.js': null, 'sow.ts': 'console.log(2 as number);' };
    assert.deepEqual(await scripts.findings(ported), ['error broken-reference sow.js @ package.json']);
    assert.deepEqual(await scripts.findings({ ...ported, 'package.json': ['node', 'tsx'] }), []);
  });

  it("takes a dataclass's KW_ONLY for no field", async () => {
    const shed = await reviewable(box, {
      'shed.py': `
        from dataclasses import KW_ONLY, dataclass

        @dataclass
        class Rake:
            width: int

        def tidy():
            return Rake(3)
      `,
    });
    const marked = 'width: int\n    _: KW_ONLY\n    teeth: int = 9';
    assert.deepEqual(await shed.findings({ 'shed.py': ['width: int', marked] }), []);
  });

  it('finds an inherited method through super', async () => {
    const app = await reviewable(box, FILES);
    const edit = ['total = () => this.count();', 'total() { return super.count(); }', 'export const count = 1;', ''];
    assert.deepEqual(await app.findings({ 'lib/barn.ts': edit }), []);
  });
});
