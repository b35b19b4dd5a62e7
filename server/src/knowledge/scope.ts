import { UserError } from '../model/errors';
import type { RecordScope } from '../model/knowledge';
import { type Checkout, headsOf } from './checkout';

export interface ScopeInput {
  scope?: RecordScope['kind'];
  repo?: string;
  branch?: string;
  client?: string;
}

/** Fills in what the user left out: the kind from the other fields, the repository from the evidence, the current branch. */
export function scopeOf(checkout: Checkout, input: ScopeInput, evidenceRepo: string): RecordScope {
  const { client, repo = evidenceRepo } = input;
  const kind = input.scope ?? (client ? 'CLIENT' : input.branch ? 'BRANCH' : input.repo ? 'REPOSITORY' : 'PROJECT');
  const heads = headsOf(checkout);
  if (!heads.has(repo))
    throw new UserError(
      'not-found',
      `There is no repository "${repo}".`,
      `Name one of: ${[...heads.keys()].join(', ')}.`,
    );
  if ((client && kind !== 'CLIENT') || (input.branch && (kind === 'PROJECT' || kind === 'REPOSITORY'))) {
    throw new UserError(
      'usage',
      `The scope ${kind} takes no ${client ? 'client' : 'branch'}.`,
      'Leave out one of the two.',
    );
  }
  if (kind === 'PROJECT') return { kind };
  if (kind === 'REPOSITORY') return { kind, repo };
  if (kind === 'CLIENT') {
    if (client) return { kind, repo, client, branch: input.branch ?? `*${client}*` };
    throw new UserError(
      'usage',
      'The scope CLIENT needs a client.',
      "Give the client's name, and a pattern for its branches.",
    );
  }
  const branch = input.branch ?? heads.get(repo)?.branch;
  if (branch) return { kind, repo, branch };
  throw new UserError('usage', 'No branch is checked out.', 'Name the branch that this holds on.');
}

/** Equal for two scopes in which claims can meet. */
export function branchesOf({ branch, client }: RecordScope): string {
  return JSON.stringify([branch, client]);
}
