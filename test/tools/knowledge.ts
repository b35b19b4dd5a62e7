import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { openProject } from '../../server/src/engine/library';

/** An initialized project, with short ways to record a claim, edit a file and ask for a status. */
export async function openInitialized(root) {
  const project = await openProject(root);
  const { stateDir, recordsDir } = await project.init({ instructions: false });
  const entry = async (id) => (await project.knowledgeList({ id })).items[0];
  return {
    root,
    project,
    stateDir,
    recordsDir,
    entry,
    status: async (id) => (await entry(id)).status,
    record: async (target, more = {}) =>
      (await project.knowledgeAdd({ claim: `About ${target}`, evidence: [target], ...more })).id,
    replace: (path, from, to) => {
      const text = fs.readFileSync(join(root, path), 'utf8');
      assert.ok(text.includes(from), `${path} lacks ${from}`);
      fs.writeFileSync(
        join(root, path),
        text.replace(from, () => to),
      );
    },
  };
}

export const readJson = (...path) => JSON.parse(fs.readFileSync(join(...path), 'utf8'));
