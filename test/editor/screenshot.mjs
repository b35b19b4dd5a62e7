// Takes media/screenshot.png: the current dist/ in a real editor, on the bookshop fixture.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dist, root } from '../../scripts/paths.mjs';
import { installChromium, installCodeServer } from './host/install.mjs';
import { createSandbox } from './host/sandbox.mjs';
import { launchWorkbench } from './host/workbench.mjs';

const prefix = installCodeServer();
const browserPath = installChromium();
if (!prefix || !browserPath) throw new Error('The screenshot needs micromamba and Chromium.');
const sandbox = createSandbox();
const options = { cwd: sandbox.workspace, env: { ...process.env, ...sandbox.env } };
const cli = (...args) => execFileSync(process.execPath, [join(dist, 'cli.js'), ...args], options);
const service = join(sandbox.workspace, 'api/src/services/orders.ts');

cli('init');
cli('knowledge', 'add', '--claim', 'Delivery is free from 50 dollars.', '--evidence', 'shippingCents');
cli('knowledge', 'add', '--claim', 'Money is held in cents.', '--evidence', 'table:orders');
writeFileSync(service, readFileSync(service, 'utf8').replace('5000', '7500'));
const schema = join(sandbox.workspace, 'api/prisma/schema.prisma');
writeFileSync(schema, readFileSync(schema, 'utf8').replace(/^ *totalCents .*\n/m, ''));

const { page, open } = await launchWorkbench({ prefix, browserPath, sandbox });
const row = (name) => page.getByRole('treeitem', { name }).first();
await open({ openFile: join(sandbox.workspace, 'web/src/components/BuyButton.tsx') });
await page.locator('.activitybar a[aria-label^="AI Context"]').click();
await row(/^POST \/api\/orders/)
  .locator('.monaco-tl-twistie')
  .click();
await row(/^What Changed/).waitFor();
await page.keyboard.press('Control+Shift+M');
await page.locator('.view-line').getByText('BuyButton').first().click();
await page.keyboard.press('F1');
await page.keyboard.insertText('AI Context: Show Flow');
await page
  .getByRole('option', { name: /Show Flow/ })
  .first()
  .click();
await page.frameLocator('iframe.webview').frameLocator('#active-frame').getByText('placeOrder').click();
await page.locator('.squiggly-warning').first().waitFor();
await page.mouse.move(0, 0);
await page.waitForTimeout(1500);
await page.screenshot({ path: join(root, 'media/screenshot.png') });
process.exit(0);
