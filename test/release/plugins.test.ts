import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { mcpName } from '../../package.json';
import { pluginFiles } from '../tools/plugin-files';

describe('the plugins', () => {
  it('are as `npm run docs` writes them', () => {
    for (const [path, text] of Object.entries(pluginFiles()))
      assert.equal(
        fs.readFileSync(join(__dirname, '../..', path), 'utf8').replaceAll('\r', ''),
        text.replaceAll('\r', ''),
        path,
      );
  });

  it('meet what the MCP registry asks', () => {
    const { name, description } = JSON.parse(pluginFiles()['server.json']);
    assert.equal(name, mcpName);
    assert.ok(description.length <= 100);
  });
});
