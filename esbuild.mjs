// Writes dist/. --debug keeps the bundles readable, with source maps; --no-types leaves out the library's declarations.
// --watch makes a debug build after each change.
import { keepBuilding } from './scripts/build/watch.mjs';
import { installMissing } from './scripts/install.mjs';

installMissing();
// Imported late, as they need the dependencies.
const { buildBundles } = await import('./scripts/build/bundles.mjs');
const { buildTypes } = await import('./scripts/build/types.mjs');

if (process.argv.includes('--watch')) {
  keepBuilding(() => buildBundles({ debug: true }));
} else {
  await buildBundles({ debug: process.argv.includes('--debug') });
  if (!process.argv.includes('--no-types')) buildTypes();
}
