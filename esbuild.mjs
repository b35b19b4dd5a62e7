// Writes dist/. --debug keeps the bundles readable, with source maps; --no-types leaves out the library's declarations.
import { installMissing } from './scripts/install.mjs';

installMissing();
// Imported late, as they need the dependencies.
const { buildBundles } = await import('./scripts/build/bundles.mjs');
const { buildTypes } = await import('./scripts/build/types.mjs');

await buildBundles({ debug: process.argv.includes('--debug') });
if (!process.argv.includes('--no-types')) buildTypes();
