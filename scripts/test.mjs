// npm test [-- STEP...]: every check, or only the named steps. The last line counts the tests.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installMissing } from './install.mjs';
import { binOf } from './paths.mjs';
import { node } from './run.mjs';

installMissing();
const scratch = mkdtempSync(join(tmpdir(), 'ai-context-test-'));
const mocha = [binOf('mocha'), '--reporter', './test/tools/counting-reporter.cjs'];
const STEPS = {
  format: [binOf('prettier'), '--check', '--log-level', 'warn', '.'],
  lint: [binOf('oxlint'), '--type-aware', '--deny-warnings'],
  types: [binOf('typescript', 'tsc'), '--noEmit'],
  'page-types': [binOf('typescript', 'tsc'), '-p', 'client/src/pages'],
  'dashboard-types': [binOf('typescript', 'tsc'), '-p', 'server/src/hosts/dashboard/page'],
  build: ['esbuild.mjs'],
  unit: [...mocha, 'test/**/*.test.ts', '--ignore', 'test/editor/**', '--ignore', 'test/fixtures/**'],
  editor: ['test/editor/run.mjs'],
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(STEPS);
const total = { passed: 0, failed: 0 };
const failedSteps = [];
for (const step of chosen) {
  console.log(`\n== ${step}`);
  const countsFile = join(scratch, `${step}.json`);
  const env = { ...process.env, AI_CONTEXT_HOME: join(scratch, 'home'), TEST_COUNTS_FILE: countsFile };
  if (!STEPS[step]) console.error(`No such step. Choose from: ${Object.keys(STEPS).join(', ')}`);
  const ok = STEPS[step] && node(STEPS[step], { env });
  const counts = existsSync(countsFile) ? JSON.parse(readFileSync(countsFile, 'utf8')) : { passed: 0, failed: 0 };
  total.passed += counts.passed;
  // A step that fails outside any test, such as the linter, counts as one failure.
  total.failed += Math.max(counts.failed, ok ? 0 : 1);
  if (!ok) failedSteps.push(step);
}
rmSync(scratch, { recursive: true, force: true });
if (failedSteps.length > 0) console.log(`\nFailed steps: ${failedSteps.join(', ')}`);
console.log(`\n${total.passed} passed, ${total.failed} failed`);
process.exit(total.failed > 0 ? 1 : 0);
