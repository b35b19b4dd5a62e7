// npm run bench -- FOLDER...: installs what is missing, builds, and measures.
import { installMissing } from './install.mjs';
import { node } from './run.mjs';

installMissing();
const ok =
  node(['esbuild.mjs', '--no-types']) && node(['--import', 'tsx', 'test/bench/main.ts', ...process.argv.slice(2)]);
process.exit(ok ? 0 : 1);
