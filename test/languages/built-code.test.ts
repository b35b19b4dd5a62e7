import assert from 'node:assert/strict';
import { indexed, manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';

describe("a bundler's chunks that are committed", () => {
  const box = useSandbox();

  it('are skipped, however they are laid out, and scripts with like names are read', async () => {
    const engine = await indexed(box, {
      'package.json': manifest(),
      'site/assets/shelf-Bq3_xK9d.js': `
        function n(e) {
          return e.books;
        }
        export {
          n as a
        };
      `,
      'site/assets/index-C-7hWm2p.mjs': `
        import { a as r } from "./shelf-Bq3_xK9d.js";
        r(window);
      `,
      'site/assets/412.0a1b2c3d4e5f60718293.chunk.js': '(self.webpackChunkshop ||= []).push([[412], {}]);',
      'site/bundles/7.js': '/*! A licence. */\n"use strict";(self["webpackChunk"] ||= []).push([[7], {}]);',
      'site/bundles/desk.js':
        '(function(){function need(id){var e=new Error(id);throw e.code="MODULE_NOT_FOUND",e}})();',
      'src/load.js':
        "export function load(error) {\n  return error.code === 'MODULE_NOT_FOUND' || self.webpackChunk;\n}",
      'migrations/1700000000-AddUsers.js': 'export function up() {}',
      'src/use-authHook.js': "import { t as translate } from './i18n.js';\nexport const label = translate('in');",
      'src/shop-settings.js': 'function translate() {}\nexport { translate as t };',
    });
    const skipped = (await engine.index()).skipped().map(({ path, reason }) => `${path}: ${reason}`);
    assert.deepEqual(skipped, [
      'site/assets/412.0a1b2c3d4e5f60718293.chunk.js: minified code',
      'site/assets/index-C-7hWm2p.mjs: minified code',
      'site/assets/shelf-Bq3_xK9d.js: minified code',
      'site/bundles/7.js: minified code',
      'site/bundles/desk.js: minified code',
    ]);
  });

  it('are no blind spot of an answer when they are too large, as a written script is', async () => {
    const large = 'lendBook();\n'.repeat(100_000);
    const engine = await indexed(box, {
      'lend.js': 'export function lendBook() {}',
      'site/assets/index-Bq3_xK9d.js': large,
      'site/legacy.js': large,
    });
    const { blindSpots } = await engine.run('callers', { target: 'lendBook' });
    assert.deepEqual(
      blindSpots.map(({ path }) => path),
      ['site/legacy.js'],
    );
  });
});
