import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Reviewable, reviewable } from './reviewing';

const STATS = 'src/app/api/gardens/[gardenId]/stats/route.ts';
const RESET = 'src/app/api/gardens/[gardenId]/reset/route.ts';

const FILES = {
  'package.json': manifest('next', 'react', '@prisma/client', '@tanstack/react-query', 'zod'),
  'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
  'prisma/schema.prisma': `
    model Garden {
      id      String  @id @map("garden_id")
      name    String
      logoUrl String? @map("logo_url")

      @@map("garden")
    }

    model Visit {
      id       String  @id @map("visit_id")
      gardenId String  @map("garden_id")
      gateName String? @map("gate_name")
      logoUrl  String? @map("logo_url")

      @@map("visit")
    }
  `,
  'prisma/migrations/01_start/migration.sql': `
    CREATE TABLE "garden" ("garden_id" UUID PRIMARY KEY, "name" TEXT NOT NULL, "logo_url" TEXT);
    CREATE TABLE "visit" ("visit_id" UUID PRIMARY KEY, "garden_id" UUID NOT NULL, "gate_name" TEXT, "logo_url" TEXT);
  `,
  'src/lib/prisma.ts': `
    import { PrismaClient } from '@prisma/client';

    const client = new PrismaClient();

    async function rawQuery(sql: string, data: object): Promise<any> {
      const values = [];
      const query = sql.replaceAll(/\\{\\{(\\w+)}}/g, (_, name) => '$' + values.push(data[name]));
      return client.$queryRawUnsafe(query, ...values);
    }

    export default { client, rawQuery };
  `,
  'src/lib/constants.ts': `
    export const OPENING_DAY = '2000-01-01';
    export const PAGE_SIZE = 20;
  `,
  'src/lib/response.ts': `
    export function json(data: Record<string, any> = {}) {
      return Response.json(data);
    }

    export function unauthorized() {
      return Response.json({ error: 'Unauthorized' }, { status: 401 });
    }
  `,
  'src/lib/request.ts': `
    import { unauthorized } from './response';

    async function checkAuth(request: Request) {
      return request.headers.get('authorization') ? { user: { id: 'a', isAdmin: false } } : null;
    }

    export async function parseRequest(request: Request, schema?: any, options?: { skipAuth: boolean }): Promise<any> {
      let error;
      let auth = null;
      const body = schema?.parse(await request.json());
      if (!options?.skipAuth) {
        auth = await checkAuth(request);
        if (!auth) {
          error = () => unauthorized();
        }
      }
      return { auth, body, error };
    }
  `,
  'src/permissions.ts': `
    export async function canUpdateGarden({ user }, gardenId: string) {
      return user.isAdmin || user.id === gardenId;
    }
  `,
  'src/queries/index.ts': `
    export * from './getVisitStats';
    export * from './resetGarden';
  `,
  'src/queries/getVisitStats.ts': `
    import { OPENING_DAY } from '@/lib/constants';
    import prisma from '@/lib/prisma';

    export async function getVisitStats(gardenId: string) {
      const { rawQuery } = prisma;
      return rawQuery(
        \`
        select count(*) as visits, count(distinct gate_name) as gates, max(logo_url) as logo
        from visit
        where garden_id = {{gardenId::uuid}}
        \`,
        { gardenId, since: OPENING_DAY },
      ).then(result => result?.[0]);
    }
  `,
  'src/queries/resetGarden.ts': `
    import prisma from '@/lib/prisma';

    export async function resetGarden(gardenId: string) {
      return prisma.client.visit.deleteMany({ where: { gardenId } });
    }
  `,
  [STATS]: `
    import { parseRequest } from '@/lib/request';
    import { json } from '@/lib/response';
    import { getVisitStats } from '@/queries';

    export async function GET(request: Request, { params }) {
      const { error } = await parseRequest(request);
      if (error) {
        return error();
      }
      const { gardenId } = await params;
      const data = await getVisitStats(gardenId);
      const lastYear = await getVisitStats(gardenId);
      return json({ ...data, lastYear });
    }
  `,
  [RESET]: `
    import { z } from 'zod';
    import { parseRequest } from '@/lib/request';
    import { json, unauthorized } from '@/lib/response';
    import { canUpdateGarden } from '@/permissions';
    import { resetGarden } from '@/queries';

    export async function POST(request: Request, { params }) {
      const schema = z.object({ reason: z.string() });
      const { auth, error } = await parseRequest(request, schema);
      if (error) {
        return error();
      }
      const { gardenId } = await params;
      if (!(await canUpdateGarden(auth, gardenId))) {
        return unauthorized();
      }
      await resetGarden(gardenId);
      return json();
    }
  `,
  'src/lib/fetch.ts': `
    export async function request(method: string, url: string, body?: string) {
      return fetch(url, { method, body }).then(async res => {
        const data = await res.json();
        return { ok: res.ok, status: res.status, data };
      });
    }

    export async function httpGet(path: string) {
      return request('GET', path);
    }

    export async function httpPost(path: string, params: object = {}) {
      return request('POST', path, JSON.stringify(params));
    }
  `,
  'src/hooks/useApi.ts': `
    import { useMutation, useQuery } from '@tanstack/react-query';
    import { useCallback } from 'react';
    import { httpGet, httpPost } from '@/lib/fetch';

    async function handleResponse(res): Promise<any> {
      return res.ok ? Promise.resolve(res.data) : Promise.reject(new Error(res.status));
    }

    export function useApi() {
      const getUrl = (url: string) => \`/api\${url}\`;
      return {
        get: useCallback(async (url: string) => httpGet(getUrl(url)).then(handleResponse), []),
        post: useCallback(async (url: string, params = {}) => httpPost(getUrl(url), params).then(handleResponse), []),
        useQuery,
        useMutation,
      };
    }
  `,
  'src/hooks/useStatsQuery.ts': `
    import { useApi } from './useApi';

    export interface StatsData {
      visits: number;
      lastYear: { visits: number };
    }

    export function useStatsQuery(gardenId: string, options?: object) {
      const { get, useQuery } = useApi();
      return useQuery<StatsData>({
        queryKey: ['stats', { gardenId }],
        queryFn: () => get(\`/gardens/\${gardenId}/stats\`),
        ...options,
      });
    }
  `,
  'src/components/StatsBar.tsx': `
    import { useStatsQuery } from '@/hooks/useStatsQuery';

    export function StatsBar({ gardenId }) {
      const { data, isLoading } = useStatsQuery(gardenId);
      const { visits, lastYear } = data || {};
      return isLoading ? null : <p>{visits - lastYear.visits}</p>;
    }
  `,
  'src/components/ResetForm.tsx': `
    import { useApi } from '@/hooks/useApi';

    export function ResetForm({ gardenId }) {
      const { post } = useApi();
      return <button onClick={() => post(\`/gardens/\${gardenId}/reset\`, { reason: 'winter' })}>Reset</button>;
    }
  `,
};

const PERMISSION = `  if (!(await canUpdateGarden(auth, gardenId))) {
    return unauthorized();
  }
`;

describe('review of a Next.js application with Prisma', () => {
  const box = useSandbox('suite');
  let app: Reviewable;
  before(async () => (app = await reviewable(box, FILES)));

  it('finds the client of a method that changed', async () => {
    assert.deepEqual(await app.findings({ [RESET]: ['function POST', 'function PUT'] }), [
      'error broken-request POST /api/gardens/{gardenId}/reset @ src/components/ResetForm.tsx',
    ]);
  });

  it('finds the client of a deleted route', async () => {
    assert.deepEqual(await app.findings({ [STATS]: null }), [
      'error broken-request GET /api/gardens/{gardenId}/stats @ src/hooks/useStatsQuery.ts',
    ]);
  });

  it('finds a call of a route that never was', async () => {
    assert.deepEqual(await app.findings({ 'src/hooks/useStatsQuery.ts': ['/stats`', '/totals`'] }), [
      'error broken-request GET /api/gardens/{?}/totals @ src/hooks/useStatsQuery.ts',
    ]);
  });

  it('only warns of a route that was renamed with its client', async () => {
    const renamed = STATS.replace('stats', 'totals');
    const edits = { [STATS]: null, [renamed]: FILES[STATS], 'src/hooks/useStatsQuery.ts': ['/stats`', '/totals`'] };
    assert.deepEqual(await app.findings(edits), [
      `warning removed-entry GET /api/gardens/{gardenId}/stats @ ${renamed}`,
    ]);
  });

  it('finds raw SQL that names a renamed column', async () => {
    const edits = {
      'prisma/schema.prisma': ['"gate_name"', '"entrance"'],
      'prisma/migrations/02_gate/migration.sql': 'ALTER TABLE "visit" RENAME COLUMN "gate_name" TO "entrance";',
    };
    assert.deepEqual(await app.findings(edits), [
      'error dropped-column visit.gate_name @ src/queries/getVisitStats.ts',
    ]);
  });

  it("does not take another table's column for the dropped one", async () => {
    const edits = {
      'prisma/schema.prisma': ['  logoUrl String? @map("logo_url")\n', ''],
      'prisma/migrations/02_logo/migration.sql': 'ALTER TABLE "garden" DROP COLUMN "logo_url";',
    };
    assert.deepEqual(await app.findings(edits), []);
  });

  it('misses the migration of a new column', async () => {
    assert.deepEqual(await app.findings({ 'prisma/schema.prisma': ['  name  ', '  motto String?\n  name  '] }), [
      'warning missing-migration garden.motto @ prisma/schema.prisma',
    ]);
  });

  it('follows a renamed field through hooks to its reader', async () => {
    assert.deepEqual(await app.findings({ [STATS]: ['...data, lastYear', '...data, previous: lastYear'] }), [
      'error removed-field lastYear @ src/components/StatsBar.tsx',
    ]);
  });

  it('finds a body that lacks a newly required field', async () => {
    assert.deepEqual(await app.findings({ [RESET]: ['reason: z.string()', 'reason: z.string(), pin: z.number()'] }), [
      'warning missing-input pin @ src/components/ResetForm.tsx',
    ]);
  });

  it('finds a permission check that was removed, but not one that was reworded', async () => {
    assert.deepEqual(await app.findings({ [RESET]: [PERMISSION, ''] }), [
      `error lost-guard POST /api/gardens/{gardenId}/reset @ ${RESET}`,
    ]);
    const reworded = [
      'if (!(await canUpdateGarden(auth, gardenId))) {',
      'const allowed = await canUpdateGarden(auth, gardenId);\n  if (!allowed) {',
    ];
    assert.deepEqual(await app.findings({ [RESET]: reworded }), []);
  });

  it('finds a route that now skips signing in', async () => {
    const edit = ['parseRequest(request)', 'parseRequest(request, null, { skipAuth: true })'];
    assert.deepEqual(await app.findings({ [STATS]: edit }), [
      `error lost-guard GET /api/gardens/{gardenId}/stats @ ${STATS}`,
    ]);
  });

  it('warns of a new route that writes without the guard of its siblings', async () => {
    const path = 'src/app/api/gardens/[gardenId]/wipe/route.ts';
    const route = `
      import { resetGarden } from '@/queries';

      export async function POST(request: Request, { params }) {
        return Response.json(await resetGarden(params.gardenId));
      }
    `;
    assert.deepEqual(await app.findings({ [path]: route }), [
      `warning unguarded-entry POST /api/gardens/{gardenId}/wipe @ ${path}`,
    ]);
  });

  it('finds the user of a deleted constant, and none of a file moved behind its barrel', async () => {
    assert.deepEqual(await app.findings({ 'src/lib/constants.ts': ["export const OPENING_DAY = '2000-01-01';", ''] }), [
      'error broken-reference OPENING_DAY @ src/queries/getVisitStats.ts',
    ]);
    const moved = {
      'src/queries/resetGarden.ts': null,
      'src/queries/gardens/resetGarden.ts': FILES['src/queries/resetGarden.ts'],
      'src/queries/index.ts': ['./resetGarden', './gardens/resetGarden'],
    };
    assert.deepEqual(await app.findings(moved), []);
  });

  it('finds nothing where only layout and comments change', async () => {
    const scripts = Object.keys(FILES).filter((path) => /\.tsx?$/.test(path));
    const edits = Object.fromEntries(scripts.map((path) => [path, [';\n', '; // A remark.\r\n\r\n']]));
    assert.deepEqual(await app.findings(edits), []);
  });
});
