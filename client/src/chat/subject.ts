import * as vscode from 'vscode';
import { type Place, placeOf, selectedLines } from '../locations';
import type { Server } from '../server';

const MAX_SELECTED_CHARACTERS = 6000;

export interface Selected extends Required<Place> {
  /** Its lines, as a target. */
  target: string;
  text: string;
}

/** The selection, if there is one in an indexed file. Excluded and secret files thus never reach a model. */
export async function activeSelection(server: Server): Promise<Selected | undefined> {
  const editor = vscode.window.activeTextEditor;
  const place = editor && !editor.selection.isEmpty ? placeOf(server, editor.document.uri) : undefined;
  if (!editor || !place) return undefined;
  const line = editor.selection.start.line + 1;
  if (!(await server.run('locate', { ...place, line }).catch(() => undefined))) return undefined;
  const target = `${place.repo}:${place.path}:${selectedLines(editor.selection)}`;
  return { ...place, line, target, text: editor.document.getText(editor.selection).slice(0, MAX_SELECTED_CHARACTERS) };
}

/** What the last answer that had a subject was about. */
export function earlierTarget(history: vscode.ChatContext['history']): string | undefined {
  return history.flatMap((turn) => ('result' in turn ? (turn.result.metadata?.target ?? []) : [])).at(-1);
}

/** A task, with the place of the selection, which the ranking reads as it reads a stack trace. */
export function withSelection(task: string, selected: Selected | undefined): string {
  return selected ? `${task}\n${selected.path}:${selected.line}` : task;
}
