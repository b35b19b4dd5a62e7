import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { dist, root } from '../paths.mjs';

function noticeOf(folder) {
  const { name, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  const texts = files.map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return [`${name} (${license})`, ...texts].join('\n\n');
}

/** Bundling copies other people's code, so their licences ship with it. */
export function writeNotices(inputs) {
  const packages = inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []);
  const notices = new Set(Array.from(new Set(packages), (folder) => noticeOf(resolve(root, folder))));
  writeFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), `${[...notices].sort().join(`\n\n${'-'.repeat(80)}\n\n`)}\n`);
}
