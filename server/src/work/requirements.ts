import type { Checkout } from '../knowledge/checkout';
import { checkEvidence } from '../knowledge/evidence/check';
import type { Evidence } from '../model/evidence';
import type { Requirement, Task } from '../model/work';

export interface Unmet {
  id: string;
  text: string;
  problems: string[];
}

export function lacks({ implementedBy, validatedBy, command }: Requirement): string[] {
  return [
    ...(implementedBy.length ? [] : ['not implemented']),
    ...(validatedBy.length || command ? [] : ['not validated']),
  ];
}

export function evidenceOf({ implementedBy, validatedBy }: Requirement): Evidence[] {
  return [...implementedBy, ...validatedBy];
}

/** Why a piece of evidence no longer counts, if it does not. */
export async function faultOf(checkout: Checkout, evidence: Evidence): Promise<string | undefined> {
  const { state, reason, hint } = (await checkEvidence(checkout, evidence)).check;
  if (state === 'unknown') return `${evidence.target} cannot be checked. ${hint}`;
  return state === 'fresh' ? undefined : `stale evidence: ${reason?.replace(/\.$/, '') ?? evidence.target}`;
}

export async function unmetRequirements(checkout: Checkout, task: Task): Promise<Unmet[]> {
  const unmet: Unmet[] = [];
  for (const requirement of task.requirements) {
    const problems = lacks(requirement);
    for (const evidence of evidenceOf(requirement)) {
      const fault = await faultOf(checkout, evidence);
      if (fault && !problems.includes(fault)) problems.push(fault);
    }
    if (problems.length) unmet.push({ id: requirement.id, text: requirement.text, problems });
  }
  return unmet;
}
