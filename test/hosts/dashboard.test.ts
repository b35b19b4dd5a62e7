import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { installChromium } from '../editor/host/install.mjs';
import { OFFLINE_BROWSER } from '../editor/host/workbench.mjs';
import { useSandbox } from '../tools/sandbox';
import { bookshop, builtCli } from './built';

describe('dashboard', function () {
  this.timeout(600_000);
  const box = useSandbox('suite');
  let shop, server, browser;
  let url: URL;

  before(async () => {
    shop = bookshop(box);
    shop.cli('init', '--no-instructions');
    shop.cli(
      'start',
      '--goal',
      'Let buyers <img src=x onerror=alert(1)> cancel',
      '--subtasks',
      'Add the route',
      'Refund',
      '--requirements',
      'Only before shipping',
    );
    shop.cli('task', 'update', 'blocker', '--text', 'No sandbox for refunds');
    server = spawn(process.execPath, [builtCli, 'dashboard', '--port', '0'], { cwd: shop.root, env: shop.env });
    url = new URL(String((await once(server.stdout, 'data'))[0]).trim());
    const executablePath = installChromium();
    browser = await chromium.launch({
      ...(executablePath ? { executablePath } : { channel: 'chrome' }),
      args: OFFLINE_BROWSER,
    });
  });

  after(async () => {
    server?.kill();
    await browser?.close();
  });

  it('shows stored text as text, updates live, and works by keyboard', async () => {
    const page = await browser.newPage();
    const origins = new Set();
    page.on('request', (it) => origins.add(new URL(it.url()).origin));
    await page.goto(url.href);
    await page.getByText('Let buyers <img src=x onerror=alert(1)> cancel').waitFor();
    shop.cli('task', 'log', 'Read the orders service');
    await page.getByText('Read the orders service').waitFor();
    await page.getByRole('button', { name: 'Mark Done: Add the route' }).press('Enter');
    await page.getByText('snapshot 1').waitFor();
    assert.deepEqual(
      shop.json('task', 'show').subtasks.map(({ status }) => status),
      ['done', 'active'],
    );
    await page.getByRole('button', { name: 'Compress' }).click();
    await page.getByText('snapshot 2').waitFor();
    const backgrounds = [];
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme });
      backgrounds.push(await page.evaluate('getComputedStyle(document.body).backgroundColor'));
      if (process.env.SCREENSHOTS)
        await page.screenshot({ path: join(process.env.SCREENSHOTS, `dashboard-${colorScheme}.png`) });
    }
    assert.notEqual(backgrounds[0], backgrounds[1]);
    assert.deepEqual([...origins], [url.origin]);
  });

  it('needs the token, and refuses other hosts, origins and operations', async () => {
    const status = async (path: string, headers = {}, method = 'GET') => {
      const [response] = await once(request(new URL(path, url), { headers, method }).end(), 'response');
      return response.resume().statusCode;
    };
    assert.equal(url.hostname, '127.0.0.1');
    assert.deepEqual(
      [
        await status(url.href),
        await status('/'),
        await status('/api/compress?token=wrong', {}, 'POST'),
        await status(url.href, { host: 'other.test' }),
        await status(url.href, { origin: 'http://other.test' }),
        await status(`/api/reset${url.search}`, {}, 'POST'),
      ],
      [200, 401, 401, 403, 403, 404],
    );
  });

  it('listens elsewhere only with a list of origins', () => {
    const { status, stderr } = shop.cli('dashboard', '--host', '0.0.0.0');
    assert.equal(status, 2);
    assert.match(stderr, /--allow-origin/);
  });
});
