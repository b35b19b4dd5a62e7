// Writes every release artefact to release/, with their checksums. It publishes nothing.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, root } from './paths.mjs';
import { node } from './run.mjs';

const { name, version } = readJson('package.json');
const folder = join(root, 'release');
const npm = process.env.npm_execpath;

function stop(reason) {
  console.error(reason);
  process.exit(1);
}

if (!npm) stop('Start this with `npm run release`.');
if (!readFileSync(join(root, 'CHANGELOG.md'), 'utf8').includes(`\n## ${version}\n`))
  stop(`CHANGELOG.md has no section for ${version}. Add it first.`);

// Files of an earlier build would be packed too.
for (const old of [folder, join(root, 'dist')]) rmSync(old, { recursive: true, force: true });
mkdirSync(folder);
// Packing builds dist/.
if (!node([npm, 'pack', '--silent', '--pack-destination', folder])) stop('The tarball could not be made.');
if (!node(['scripts/package.mjs', join(folder, `${name}-${version}.vsix`)]))
  stop('The extension could not be packaged.');

const sumOf = (file) =>
  createHash('sha256')
    .update(readFileSync(join(folder, file)))
    .digest('hex');
const sums = readdirSync(folder)
  .map((file) => `${sumOf(file)}  ${file}\n`)
  .join('');
writeFileSync(join(folder, 'SHA256SUMS'), sums);
console.log(sums);
