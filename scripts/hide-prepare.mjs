// An install from git or from a folder needs `prepare` to build. A tarball is built already, and npm warns about the
// script there, so it goes by another name while the package is packed.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './paths.mjs';

const names = ['"prepare":', '"prepare-clone":'];
const [from, to] = process.argv.includes('--undo') ? names.toReversed() : names;
const path = join(root, 'package.json');
writeFileSync(path, readFileSync(path, 'utf8').replace(from, to));
