import * as z from 'zod';
import { type Judged, pinAgain, reviseRecord, type Revision } from '../../../knowledge/revise';
import { scopeOf } from '../../../knowledge/scope';
import { UserError } from '../../../model/errors';
import { escapeMarkdown } from '../../../text/markdown';
import { redactSecrets } from '../../../text/redact';
import { checkoutOf } from '../../session/checkout';
import { defineOperation } from '../../operation';
import { categoryField, claimField, confidenceField, evidenceField, idField, scopeFields, targetsOf } from './fields';
import { renderStanding } from './listing';

const newEvidenceField = evidenceField.optional().describe('Evidence to take the place of the old.');

function render(record: Judged): string {
  const text = escapeMarkdown('claim' in record ? record.claim : record.title);
  return [`- **${record.status}** ${text} (${record.id})`, ...renderStanding(record)].join('\n');
}

export const knowledgeConfirm = defineOperation({
  description: 'Say that an entry or a decision is still true of the code as it is now.',
  input: z.object({ id: idField, evidence: newEvidenceField }),
  command: { positionals: ['id'], example: 'ai-context knowledge confirm k-3f2a9c41d0' },
  writes: true,
  async run(session, { id, evidence }, call) {
    const checkout = await checkoutOf(session, call);
    const targets = evidence && targetsOf(session, checkout.index, evidence);
    const changes: Revision['changes'] = async ({ judged }) => {
      if (judged.supersededBy)
        throw new UserError(
          'refused',
          `${id} is superseded by ${judged.supersededBy}.`,
          'Confirm or supersede that one.',
        );
      return { ...(await pinAgain(checkout, judged, targets)), retired: undefined, contradictedBy: undefined };
    };
    return reviseRecord(checkout, id, { event: 'knowledge-confirmed', changes }, call);
  },
  render,
});

export const knowledgeEdit = defineOperation({
  description: 'Change an entry. A new claim or new evidence is checked against the code as it is now.',
  input: z.object({
    id: idField,
    claim: claimField.optional(),
    evidence: newEvidenceField,
    category: categoryField.optional().describe('What it is about.'),
    confidence: confidenceField,
    ...scopeFields,
    share: z.boolean().optional().describe("Move it into the team's shared folder."),
  }),
  command: { positionals: ['id'], example: 'ai-context knowledge edit k-3f2a9c41d0 --claim "Totals include tax."' },
  writes: true,
  async run(session, { id, ...input }, call) {
    const { claim, evidence, category, confidence, share, ...scope } = input;
    const isGiven = (fields: object): boolean => Object.values(fields).some((value) => value !== undefined);
    if (!isGiven(input))
      throw new UserError(
        'usage',
        'Nothing to change was given.',
        'Give a claim, evidence, a category, a confidence or a scope.',
      );
    const checkout = await checkoutOf(session, call);
    const targets = evidence && targetsOf(session, checkout.index, evidence);
    const changes: Revision['changes'] = async ({ record, judged }) => {
      if (!('claim' in record) && isGiven({ claim, category, confidence })) {
        throw new UserError(
          'refused',
          `${id} is a decision, which is not rewritten.`,
          'Supersede it with `decision add --supersedes`.',
        );
      }
      const pinned = targets || (claim && judged.applies) ? await pinAgain(checkout, judged, targets) : undefined;
      return {
        ...pinned,
        ...(claim && { claim: redactSecrets(claim), contradictedBy: undefined }),
        ...(category && { category }),
        ...(confidence !== undefined && { confidence }),
        ...(isGiven(scope) && { scope: scopeOf(checkout, scope, (pinned ?? record).evidence[0]?.repo ?? '') }),
      };
    };
    return reviseRecord(checkout, id, { event: 'knowledge-edited', changes, share }, call);
  },
  render,
});

export const knowledgeRetire = defineOperation({
  description: 'Withdraw an entry or a decision. It is kept, and `knowledge confirm` brings it back.',
  input: z.object({ id: idField, reason: z.string().max(2000).optional().describe('Why it no longer holds.') }),
  command: { positionals: ['id'], example: 'ai-context knowledge retire k-3f2a9c41d0 --reason "Coupons are gone."' },
  writes: true,
  async run(session, { id, reason }, call) {
    const retired = { at: new Date().toISOString(), reason: reason && redactSecrets(reason) };
    return reviseRecord(
      await checkoutOf(session, call),
      id,
      { event: 'knowledge-retired', changes: () => ({ retired }) },
      call,
    );
  },
  render,
});
