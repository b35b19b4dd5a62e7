import type { HostCommand } from '../cli/host-command';
import { runHook } from './run';

export const hookCommand: HostCommand = (command) => {
  command
    .description("Answer an agent's hook, whose event is on standard input. `connect` sets it up.")
    .argument('<client>', 'claude-code, codex, cursor, vscode, gemini or antigravity.')
    .option('--plugin', 'Be quiet where the project is not initialized, or is connected itself.')
    .allowUnknownOption()
    .allowExcessArguments()
    .addHelpText('after', '\nExample:\n  ai-context hook claude-code < event.json')
    .action((client: string) => runHook(client, command.optsWithGlobals(), () => import('./respond')));
};
