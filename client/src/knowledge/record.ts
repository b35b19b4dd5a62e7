import * as vscode from 'vscode';
import type { OutputOf } from '../../../server/src/engine/operations';
import type { Category, JudgedRecord, KnowledgeEntry } from '../../../server/src/model/knowledge';
import type { InputOf } from '../../../server/src/hosts/lsp/protocol';
import type { Command } from '../commands/command';
import { type Subject, subjectOf, type TargetArgument } from '../commands/target';
import type { Context } from '../context';
import type { Field } from '../form/model';
import { evidenceField, linesOf, showForm } from '../form/panel';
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

const SCOPES = {
  PROJECT: 'In the whole project',
  REPOSITORY: 'In this repository',
  BRANCH: 'On this branch',
  CLIENT: "In one client's variant",
};

export function claimFields({ claim, category }: Partial<KnowledgeEntry>, evidence: readonly string[]): Field[] {
  return [
    {
      name: 'claim',
      label: 'Claim',
      hint: 'It is marked stale when its evidence changes.',
      kind: 'text',
      value: claim,
      required: true,
    },
    evidenceField(evidence),
    { name: 'category', label: 'It says', kind: 'choice', choices: CATEGORIES, value: category },
  ];
}

/** As a form shows it. A repository's id is only needed where there are several. */
export function shownTarget({ server }: Context, target: string): string {
  const [only, ...others] = Object.keys(server.state.roots);
  return others.length > 0 ? target : target.replace(`${only}:`, '').replace(/^route:/, '');
}

export const addKnowledge: Command = {
  id: 'aiContext.addKnowledge',
  async run(context, argument: TargetArgument, given?: string) {
    const record = async (input: InputOf<'knowledge.add'>): Promise<OutputOf<'knowledge.add'>> => {
      const written = await context.server.run('knowledge.add', input);
      const beside =
        written.conflicts.length > 0
          ? `, beside ${count(written.conflicts.length, 'other claim')} about this code`
          : '';
      vscode.window.setStatusBarMessage(
        written.created ? `Recorded${beside}` : 'This claim is recorded already',
        MESSAGE_MS,
      );
      return written;
    };
    if (typeof given === 'string')
      return record({ claim: given, evidence: [(await evidenceOf(context, argument)).target] });
    const fields: Field[] = [
      ...claimFields({}, await evidenceAtHand(context, argument)),
      { name: 'scope', label: 'It holds', kind: 'choice', choices: SCOPES },
      { name: 'client', label: 'Client', kind: 'line', onlyIf: ['scope', 'CLIENT'] },
      {
        name: 'branch',
        label: "The client's branches",
        hint: "A glob; by default those with the client's name.",
        kind: 'line',
        onlyIf: ['scope', 'CLIENT'],
      },
    ];
    return showForm(
      context,
      { title: 'Record Knowledge', action: 'Record', fields },
      ({ claim = '', evidence, category, scope, client, branch }) =>
        record({
          claim,
          evidence: linesOf(evidence),
          category: category as Category,
          scope: scope as keyof typeof SCOPES,
          ...(scope === 'CLIENT' && { client, branch: branch || undefined }),
        }),
    );
  },
};

/** With no code at hand, the form asks for it. */
export async function evidenceAtHand(context: Context, argument: TargetArgument): Promise<string[]> {
  const subject = await evidenceOf(context, argument).catch(() => undefined);
  return subject ? [shownTarget(context, subject.target)] : [];
}

/** Where a record's evidence is now. Where several places fit, all of them, for the user to choose from. */
export function evidenceTargets(context: Context, { evidence }: JudgedRecord): string[] {
  return evidence.flatMap(({ kind, repo, target, candidates }) => {
    const isInFile = kind === 'file' || kind === 'range' || kind === 'symbol';
    return (candidates ?? [target]).map((it) => (isInFile ? shownTarget(context, `${repo}:${it}`) : it));
  });
}
