import * as vscode from 'vscode';
import type { InputOf } from '../../../server/src/engine/operations';
import type { Decision } from '../../../server/src/model/knowledge';
import type { Command } from '../commands/command';
import type { TargetArgument } from '../commands/target';
import type { Context } from '../context';
import type { Field } from '../form/model';
import { evidenceField, linesOf, showForm } from '../form/panel';
import { literal } from '../text';
import type { TreeNode } from '../views/tree';
import { evidenceAtHand, evidenceOf, evidenceTargets } from './record';

type DecisionText = Omit<InputOf<'decision.add'>, 'evidence'>;

const REJECTED = ', because ';

function showDecisionForm(context: Context, evidence: readonly string[], old?: Decision): void {
  const fields: Field[] = [
    { name: 'title', label: 'Title', kind: 'line', value: old?.title, required: true },
    { name: 'decision', label: 'What was decided', kind: 'text', required: true },
    { name: 'context', label: 'What made it necessary', kind: 'text' },
    {
      name: 'alternatives',
      label: 'What was rejected',
      hint: `One on each line: Floats${REJECTED}they round.`,
      kind: 'list',
    },
    { name: 'consequences', label: 'What follows', hint: 'One on each line.', kind: 'list' },
    evidenceField(evidence),
  ];
  const form = { title: old ? 'Supersede a Decision' : 'Record a Decision', action: 'Record', fields };
  showForm(context, form, (values) => {
    const alternatives = linesOf(values.alternatives).map((line) => {
      const [option = '', ...reason] = line.split(/,? because /);
      return { option, rejectedBecause: reason.join(' because ') || 'No reason was given.' };
    });
    return context.server.run('decision.add', {
      title: values.title ?? '',
      decision: values.decision ?? '',
      context: values.context,
      alternatives,
      consequences: linesOf(values.consequences),
      evidence: linesOf(values.evidence),
      supersedes: old?.id,
    });
  });
}

export const addDecision: Command = {
  id: 'aiContext.addDecision',
  async run(context, argument: TargetArgument, given?: DecisionText) {
    if (!given?.title) return showDecisionForm(context, await evidenceAtHand(context, argument));
    return context.server.run('decision.add', { ...given, evidence: [(await evidenceOf(context, argument)).target] });
  },
};

export const supersedeDecision: Command = {
  id: 'aiContext.supersedeDecision',
  async run(context, row?: TreeNode) {
    const standing = (await context.server.run('decision.list', {})).items.filter(
      ({ status }) => status !== 'SUPERSEDED',
    );
    const choices = standing.map((it) => ({ label: literal(it.title), it }));
    const placeHolder = choices.length > 0 ? 'Which decision?' : 'No decision is recorded yet.';
    const old =
      standing.find(({ id }) => id === row?.key) ?? (await vscode.window.showQuickPick(choices, { placeHolder }))?.it;
    if (old) showDecisionForm(context, evidenceTargets(context, old), old);
  },
};
