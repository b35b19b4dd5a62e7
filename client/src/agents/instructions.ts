import { realpath } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { InstructionChange } from '../../../server/src/agents/instructions';
import { messageOf, type Context } from '../context';
import { literal } from '../text';

/** By real path, since the open file may be a link to this one, as CLAUDE.md often is to AGENTS.md. */
async function hasUnsavedEdits(path: string): Promise<boolean> {
  const dirty = vscode.workspace.textDocuments.filter((document) => document.isDirty && document.uri.scheme === 'file');
  const paths = await Promise.all(dirty.map(({ uri }) => realpath(uri.fsPath).catch(() => uri.fsPath)));
  return paths.includes(path);
}

async function readBase64(uri: vscode.Uri): Promise<string | undefined> {
  try {
    return Buffer.from(await vscode.workspace.fs.readFile(uri)).toString('base64');
  } catch (error) {
    if (error instanceof vscode.FileSystemError && error.code === 'FileNotFound') return undefined;
    throw error;
  }
}

async function apply({ path, name, before, after }: InstructionChange): Promise<void> {
  const uri = vscode.Uri.file(path);
  if (await hasUnsavedEdits(path))
    throw new Error(`${name} has unsaved edits and was left alone. Save it and try again.`);
  if ((await readBase64(uri)) !== before) throw new Error(`${name} changed meanwhile and was left alone. Try again.`);
  if (after === undefined) await vscode.workspace.fs.delete(uri);
  else await vscode.workspace.fs.writeFile(uri, Buffer.from(after, 'base64'));
}

/** Writes the instruction blocks that the server computes. `refresh` only renews blocks that exist. */
export async function writeInstructions({ server, log }: Context, mode: 'init' | 'refresh'): Promise<void> {
  const plan = await server.run('instructions.plan', { mode });
  const problems = plan.problems.map(({ message }) => message);
  for (const change of plan.changes) {
    try {
      await apply(change);
      log.info(`Wrote the instruction block to ${change.name}.`);
    } catch (error) {
      problems.push(messageOf(error));
    }
  }
  for (const problem of problems) void vscode.window.showWarningMessage(literal(problem));
}
