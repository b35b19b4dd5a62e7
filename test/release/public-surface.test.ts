import assert from 'node:assert/strict';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { publicSurface, referencePages, root } from '../tools/references';

const read = (path: string) => fs.readFileSync(join(root, path), 'utf8').replaceAll('\r\n', '\n');

describe('the public surface', () => {
  const released = read('test/release/public-surface.txt').trim().split('\n');

  it('keeps every name that was ever released', async () => {
    const now = new Set(await publicSurface());
    assert.deepEqual(
      released.filter((name) => !now.has(name)),
      [],
    );
  });

  it('lists every new name, and has current references (run `npm run docs`)', async () => {
    assert.deepEqual(
      (await publicSurface()).filter((name) => !released.includes(name)),
      [],
    );
    for (const [name, text] of Object.entries(await referencePages()))
      assert.equal(read(`docs/reference/${name}`), text);
  });
});

describe('the manual', () => {
  const pages = fs
    .readdirSync(join(root, 'docs'), { recursive: true, encoding: 'utf8' })
    .filter((it) => it.endsWith('.md'))
    .map((it) => `docs/${it.replaceAll('\\', '/')}`);

  it('has every page in the README, and no broken link', () => {
    assert.deepEqual(
      pages.filter((page) => !read('README.md').includes(`(${page})`)),
      [],
    );
    const links = ['README.md', ...pages].flatMap((page) =>
      [...read(page).matchAll(/\]\(([\w./-]+)(#[\w-]+)?\)/g)].map(([, target]) => join(dirname(page), target)),
    );
    assert.deepEqual(
      links.filter((link) => !fs.existsSync(join(root, link))),
      [],
    );
  });
});
