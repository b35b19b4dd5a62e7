import * as vscode from 'vscode';
import { showReport } from '../reports';
import { withCancellableProgress, type Command } from './command';

export const doctor: Command = {
  id: 'aiContext.doctor',
  async run({ server }, fix?: unknown) {
    const { output, markdown } = await withCancellableProgress('Checking the project', (options) =>
      server.render('doctor', { fix: fix === true }, options),
    );
    await showReport('Doctor', `# Doctor\n\n${markdown}`);
    if (fix !== true && output.checks.some((check) => check.status !== 'ok' && check.fixable)) void offerFix();
    return output;
  },
};

async function offerFix(): Promise<void> {
  if (await vscode.window.showWarningMessage('Doctor can safely mend some of what it found.', 'Fix')) {
    await vscode.commands.executeCommand(doctor.id, true);
  }
}
