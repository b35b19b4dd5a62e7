// npm run docs: writes docs/reference/, the plugins and the configuration's schema, and adds what is new to the list of
// the public surface. It never removes from that.
import fs from 'node:fs';
import { join } from 'node:path';
import { CONFIG_SHAPE } from '../../server/src/project/config-shape';
import { compareText } from '../../server/src/text/order';
import { pluginFiles } from './plugin-files';
import { publicSurface, referencePages, root } from './references';
import { writeFiles } from './sandbox';

async function main() {
  writeFiles(root, pluginFiles());
  for (const [name, text] of Object.entries(await referencePages()))
    fs.writeFileSync(join(root, 'docs/reference', name), text);
  const schema = { $schema: 'http://json-schema.org/draft-07/schema#', title: 'ai-context.yaml', ...CONFIG_SHAPE };
  fs.writeFileSync(join(root, 'schemas/ai-context.schema.json'), `${JSON.stringify(schema, null, 2)}\n`);
  const file = join(root, 'test/release/public-surface.txt');
  const released = fs.existsSync(file) ? fs.readFileSync(file, 'utf8').trim().split(/\r?\n/) : [];
  fs.writeFileSync(file, `${[...new Set([...released, ...(await publicSurface())])].sort(compareText).join('\n')}\n`);
}

void main();
