import assert from 'node:assert/strict';
import { openInitialized } from '../tools/knowledge';
import { useSandbox, writeFiles } from '../tools/sandbox';

const FILES = {
  'deploy.yml': 'web:\n  replicas: 2\nregion: north\n',
  '001.sql': 'create table orders (id int primary key, cents int default 0, note text);\n',
  'pay.vue': '<template><p v-if="ok">Paid</p></template>\n<script setup>\nfunction pay() {}\n</script>\n',
};

const CASES = [
  ['deploy.yml', 'deploy.yml', '  replicas', '    replicas', 'ACTIVE'],
  ['deploy.yml', 'deploy.yml', 'region', '  region', 'STALE'],
  ['deploy.yml:2-3', 'deploy.yml', 'region', '  region', 'STALE'],
  ['table:orders.cents', '001.sql', 'default 0', 'default 1', 'STALE'],
  ['table:orders.cents', '001.sql', ' cents int default 0, note text', '\n"cents" INT\nDEFAULT 0,\nnote int', 'ACTIVE'],
  ['table:orders', '001.sql', 'cents int', 'cents numeric(', 'ACTIVE'],
  ['pay.vue', 'pay.vue', '<p v-if="ok">Paid', "\n<!-- Why -->\n<p v-if='ok'>\n  Paid\n", 'ACTIVE'],
  ['pay.vue', 'pay.vue', '"ok"', '"!ok"', 'STALE'],
  ['pay.vue#pay', 'pay.vue', '</script>', '', 'ACTIVE'],
] as const;

describe('freshness of YAML, one-line SQL and components', () => {
  const box = useSandbox();
  for (const [target, path, from, to, status] of CASES) {
    it(`${target} is ${status} once ${JSON.stringify(from)} is ${JSON.stringify(to)}`, async () => {
      const root = box.gitProject(FILES);
      const { project, entry } = await openInitialized(root);
      const { id } = await project.knowledgeAdd({ claim: 'It holds.', evidence: [target] });
      writeFiles(root, { [path]: FILES[path].replace(from, to) });
      assert.equal((await entry(id)).status, status);
    });
  }
});
