import { CLIENT_NAMES } from '../../agents/client-names';
import { messageOf, UserError } from '../../model/errors';
import type { CallOptions } from '../../model/progress';
import type { Session } from '../session';
import type { Check, CheckContext, Diagnosis } from './check';
import { checkConnection } from './connection-check';
import { checkCoverage } from './coverage-check';
import { checkKnowledge } from './knowledge-check';
import {
  checkBranchPolicy,
  checkConfiguration,
  checkInitialized,
  checkInstructions,
  checkProvider,
  checkRepositories,
} from './project-checks';
import { checkRoutes } from './route-check';
import { checkRules } from './rule-check';
import { checkIndex, checkLock } from './state-checks';

export interface CheckResult extends Pick<Diagnosis, 'status' | 'message'> {
  id: string;
  /** `--fix` would mend it. */
  fixable?: true;
  /** What `--fix` mended; the status and message are from afterwards. */
  fixed?: string;
}

/** By id, in the order in which they run and are fixed. */
const CHECKS: Record<string, Check> = {
  configuration: checkConfiguration,
  initialized: checkInitialized,
  repositories: checkRepositories,
  'branch-policy': checkBranchPolicy,
  lock: checkLock,
  // Before the index, as its fix changes files.
  instructions: checkInstructions,
  index: checkIndex,
  knowledge: checkKnowledge,
  routes: checkRoutes,
  rules: checkRules,
  coverage: checkCoverage,
  provider: checkProvider,
  ...Object.fromEntries(CLIENT_NAMES.map((client) => [`connection-${client}`, checkConnection(client)])),
};

export async function runChecks(session: Session, fix: boolean, call: CallOptions): Promise<CheckResult[]> {
  // Every other check rests on these two.
  if (session.configError) return [failure('configuration', session.configError)];
  const context: CheckContext = { session, state: undefined, call };
  try {
    context.state = await session.findState();
  } catch (error) {
    return [failure('initialized', error)];
  }
  const results: CheckResult[] = [];
  for (const [id, check] of Object.entries(CHECKS)) {
    const result = await runCheck(id, check, context, fix).catch((error: unknown) => failure(id, error));
    if (result) results.push(result);
  }
  return results;
}

async function runCheck(
  id: string,
  check: Check,
  context: CheckContext,
  fix: boolean,
): Promise<CheckResult | undefined> {
  const diagnosis = await check(context);
  if (!diagnosis) return undefined;
  const { status, message } = diagnosis;
  if (!diagnosis.fix) return { id, status, message };
  if (!fix) return { id, status, message, fixable: true };
  await diagnosis.fix();
  const after = await runCheck(id, check, context, false);
  return after && !after.fixable ? { ...after, fixed: message } : after;
}

function failure(id: string, error: unknown): CheckResult {
  if (error instanceof UserError && error.code === 'cancelled') throw error;
  return { id, status: 'fail', message: messageOf(error) };
}
