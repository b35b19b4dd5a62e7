import * as vscode from 'vscode';
import type { Context } from '../context';
import { placeOf } from '../locations';
import type { TreeNode } from '../views/tree';

/** A lens passes a target, a view's menu its row, and the editor's menu the file's address. */
export type TargetArgument = string | TreeNode | vscode.Uri | undefined;

export interface Subject {
  /** A node's id, which every question takes as its target. */
  target: string;
  name: string;
}

function nameOf(id: string): string {
  return (
    /^(?:route|screen|action|graphql|job|event|table|env):[^:]*:(.*)/.exec(id)?.[1] ??
    id.slice(Math.max(id.indexOf('#'), id.indexOf(':')) + 1)
  );
}

/** What a command acts on: what it was given, or else the symbol at the cursor. */
export async function subjectOf({ server }: Context, argument: TargetArgument): Promise<Subject> {
  const given = typeof argument === 'string' ? argument : argument && 'target' in argument && argument.target;
  if (given) return { target: given, name: nameOf(given) };
  const editor = vscode.window.activeTextEditor;
  const place = editor && placeOf(server, editor.document.uri);
  if (!place) throw new Error('Put the cursor on a symbol in a file of this project first.');
  const { document, selection } = editor;
  if (document.isDirty) throw new Error('Save the file first: the index knows it as it is on disk.');
  const range = document.getWordRangeAtPosition(selection.active);
  const word = range && document.getText(range);
  const { id } = await server.run('locate', { ...place, line: selection.active.line + 1, word });
  return { target: id, name: nameOf(id) };
}
