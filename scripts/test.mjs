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

/** Not part of a full run, which has a stricter form of each. */
const QUICK_STEPS = {
  'quick-format': [...STEPS.format, '--cache'],
  'quick-lint': [binOf('oxlint'), '--deny-warnings'],
  'quick-types': [...STEPS.types, '--incremental', '--tsBuildInfoFile', 'node_modules/.cache/types.json'],
  'quick-unit': [...mocha, 'test/architecture.test.ts', 'test/{text,languages,graph}/*.test.ts'],
};
const steps = { ...STEPS, ...QUICK_STEPS };

const named = process.argv.slice(2).flatMap((step) => (step === 'quick' ? Object.keys(QUICK_STEPS) : step));
const chosen = named.length > 0 ? named : Object.keys(STEPS);
const total = { passed: 0, failed: 0 };
const failedSteps = [];
for (const step of chosen) {
  console.log(`\n== ${step}`);
  const countsFile = join(scratch, `${step}.json`);
  const env = { ...process.env, AI_CONTEXT_HOME: join(scratch, 'home'), TEST_COUNTS_FILE: countsFile };
  if (!steps[step]) console.error(`No such step. Choose from: ${Object.keys(STEPS).join(', ')}`);
  const ok = steps[step] && node(steps[step], { env });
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
