import * as vscode from 'vscode';
import type { Category } from '../../../server/src/model/knowledge';
import type { InputOf } from '../../../server/src/hosts/lsp/protocol';
import type { Command } from '../commands/command';
import { type Subject, subjectOf, type TargetArgument } from '../commands/target';
import type { Context } from '../context';
import { placeOf, selectedLines } from '../locations';
import { count } from '../text';

const MESSAGE_MS = 8000;

const CATEGORIES: Record<Category, string> = {
  modules: 'how this code works',
  constraints: 'what must not be done',
  business: 'a rule of the business',
  workflows: 'the steps of a process',
  architecture: 'how the parts fit together',
  shared: 'code that repositories share',
  branches: 'how branches differ',
};

/** The selected lines; with only a cursor or one name selected, the symbol there. */
export async function evidenceOf(context: Context, argument: TargetArgument): Promise<Subject> {
  const editor = !argument || argument instanceof vscode.Uri ? vscode.window.activeTextEditor : undefined;
  const place = editor && placeOf(context.server, editor.document.uri);
  if (!place || editor.document.isDirty || /^\s*[\p{L}\p{N}_$]*\s*$/u.test(editor.document.getText(editor.selection))) {
    return subjectOf(context, argument);
  }
  const name = `${place.path}:${selectedLines(editor.selection)}`;
  return { target: `${place.repo}:${name}`, name };
}

async function ask(title: string, prompt: string): Promise<string | undefined> {
  return (await vscode.window.showInputBox({ title, prompt, ignoreFocusOut: true }))?.trim();
}

async function askScope(
  title: string,
): Promise<Pick<InputOf<'knowledge.add'>, 'scope' | 'client' | 'branch'> | undefined> {
  const choices = [
    { label: 'The whole project', scope: 'PROJECT' },
    { label: 'This repository', scope: 'REPOSITORY' },
    { label: 'This branch', scope: 'BRANCH' },
    { label: "One client's variant", scope: 'CLIENT' },
  ] as const;
  const scope = (
    await vscode.window.showQuickPick(choices, { title, placeHolder: 'Where does it hold?', ignoreFocusOut: true })
  )?.scope;
  if (scope !== 'CLIENT') return scope && { scope };
  const client = await ask(title, "The client's name.");
  const branch =
    client &&
    (await vscode.window.showInputBox({ title, prompt: "A glob of the client's branches.", value: `*${client}*` }));
  return branch ? { scope, client, branch } : undefined;
}

async function askEntry(title: string): Promise<Omit<InputOf<'knowledge.add'>, 'evidence'> | undefined> {
  const claim = await ask(title, 'One claim. It is marked stale when this code changes.');
  if (!claim) return undefined;
  const choices = Object.entries(CATEGORIES).map(([label, description]) => ({ label, description }));
  const category = await vscode.window.showQuickPick(choices, {
    title,
    placeHolder: 'What is it about?',
    ignoreFocusOut: true,
  });
  const scope = category && (await askScope(title));
  return scope && { claim, category: category.label as Category, ...scope };
}

export const addKnowledge: Command = {
  id: 'aiContext.addKnowledge',
  async run(context, argument: TargetArgument, claim?: string) {
    const { target, name } = await evidenceOf(context, argument);
    const entry = typeof claim === 'string' ? { claim } : await askEntry(`Record knowledge about ${name}`);
    if (!entry) return undefined;
    const written = await context.server.run('knowledge.add', { ...entry, evidence: [target] });
    const beside =
      written.conflicts.length > 0 ? `, beside ${count(written.conflicts.length, 'other claim')} about this code` : '';
    vscode.window.setStatusBarMessage(
      written.created ? `Recorded${beside}` : 'This claim is recorded already',
      MESSAGE_MS,
    );
    return written;
  },
};

type DecisionText = Omit<InputOf<'decision.add'>, 'evidence'>;

/** Escape gives up; an empty answer skips what is optional. */
async function askDecision(heading: string): Promise<DecisionText | undefined> {
  const title = await ask(heading, 'A few words that name the decision.');
  const decision = title && (await ask(heading, 'What was decided?'));
  const context = decision ? await ask(heading, 'What made a decision necessary? Optional.') : undefined;
  if (!title || !decision || context === undefined) return undefined;
  const alternatives: { option: string; rejectedBecause: string }[] = [];
  for (;;) {
    const option = await ask(heading, 'An alternative that was rejected. Leave it empty if there is no other.');
    if (option === '') break;
    const rejectedBecause = option && (await ask(heading, 'Why was it rejected?'));
    if (!option || rejectedBecause === undefined) return undefined;
    alternatives.push({ option, rejectedBecause: rejectedBecause || 'No reason was given.' });
  }
  const consequence = await ask(heading, 'What follows from it? Optional.');
  return consequence === undefined
    ? undefined
    : { title, decision, context, alternatives, consequences: consequence ? [consequence] : [] };
}

export const addDecision: Command = {
  id: 'aiContext.addDecision',
  async run(context, argument: TargetArgument, given?: DecisionText) {
    const { target, name } = await evidenceOf(context, argument);
    const text = given?.title ? given : await askDecision(`Record a decision about ${name}`);
    return text && context.server.run('decision.add', { ...text, evidence: [target] });
  },
};
