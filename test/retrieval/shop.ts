import { openProject } from '../../server/src/engine/library';
import type { Files, Sandbox } from '../tools/sandbox';

export const SHOP: Files = {
  'package.json': JSON.stringify({ name: 'shop', dependencies: { express: '^5.0.0', pg: '^8.0.0' } }),
  'db/schema.sql': 'CREATE TABLE orders (id integer PRIMARY KEY, total integer);\n',
  'src/server.ts': `import express from 'express';
import { removeOrder } from './orders/store';
const app = express();
app.delete('/api/orders/:id', async (request, response) => {
  await removeOrder(request.params.id);
  response.end();
});
`,
  'src/orders/store.ts': `import { Pool } from 'pg';
const pool = new Pool({ connectionString: process.env.SHOP_DATABASE_URL });

export async function removeOrder(id: string): Promise<void> {
  await pool.query('DELETE FROM orders WHERE id = $1', [id]);
}
`,
  'src/orders/store.test.ts': `import { removeOrder } from './store';\nit('removes an order', () => removeOrder('1'));\n`,
  'src/web/cancel-button.ts':
    'export function onCancel(id: string) {\n  return fetch(`/api/orders/${id}`, { method: "DELETE" });\n}\n',
  'src/hooks/delivery.ts': `/** Tries the failed ones again, later each time. */
export function scheduleWebhookRetries(attempt: number): number {
  return 2 ** attempt;
}

export function signPayload(body: string): string {
  if (!body) throw new Error('Payload is empty');
  return body;
}
`,
  'src/money/tax.ts':
    'export function computeTax(cents: number): number {\n  return cents * 0.2;\n}\nexport function undo() {}\n',
  'src/money/invoice.ts': 'export function printInvoice(): string {\n  return "";\n}\n',
  'locales/de.json': JSON.stringify(
    { 'Print invoice': 'Rechnung drucken', Invoice: 'Rechnung', Tax: 'Steuer' },
    null,
    2,
  ),
  'locales/ja.json': JSON.stringify({ 'Print invoice': '請求書を印刷', Invoice: '請求書', Tax: '税金' }, null, 2),
  'docs/releasing.md': '# Guide\n\n## Rollback\n\nPromote the previous canary to roll back a deployment.\n',
};

export async function openShop(box: Sandbox, files: Files = {}) {
  const project = await openProject(box.gitProject({ ...SHOP, ...files }));
  await project.init({ instructions: false });
  return project;
}
