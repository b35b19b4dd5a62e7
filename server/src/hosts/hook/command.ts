import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { clientNamed } from '../../agents/client-names';
import { dialectOf } from '../../agents/hooks/dialects';
import type { Dialect, HookReply, Payload } from '../../agents/hooks/event';
import { messageOf, UserError } from '../../model/errors';
import { parseJsonObject } from '../../platform/state-format';
import { decodeText } from '../../text/decode';
import { exitWhenWritten } from '../cli/exit';
import type { HostCommand } from '../cli/host-command';

/** Always prints one JSON object and exits 0: to some clients any other status means "deny". */
async function runHook(client: string, { cwd, plugin = false }: { cwd?: string; plugin?: boolean }): Promise<void> {
  let payload: Payload = {};
  let dialect: Dialect | undefined;
  let reply: HookReply & { isLate?: true } = {};
  try {
    const name = clientNamed(client);
    const given = process.stdin.isTTY ? undefined : parseJsonObject(decodeText(await buffer(process.stdin)));
    if (!given) throw new UserError('usage', 'Standard input holds no JSON object.', "An agent's hook gives one.");
    payload = given;
    dialect = dialectOf(name, payload);
    const event = dialect?.read(payload);
    const folder = resolve(cwd ?? '.', event?.cwd ?? '.');
    const isDoubled =
      event && plugin && (await import('../../agents/connect/doubling')).isConnectedAt(folder, name, 'hooks');
    if (dialect && event && !isDoubled)
      reply = await (await import('./respond')).respond(event, folder, dialect.asks, plugin);
  } catch (error) {
    process.stderr.write(`ai-context: ${messageOf(error)}\n`);
  }
  process.stdout.write(`${JSON.stringify(dialect?.write(reply, payload) ?? {})}\n`);
  exitWhenWritten({ abandons: reply.isLate });
}

export const hookCommand: HostCommand = (command) => {
  command
    .description("Answer an agent's hook, whose event is on standard input. `connect` sets it up.")
    .argument('<client>', 'claude-code, codex, cursor, vscode, gemini or antigravity.')
    .option('--plugin', 'Be quiet where the project is not initialized, or is connected itself.')
    .allowUnknownOption()
    .allowExcessArguments()
    .addHelpText('after', '\nExample:\n  ai-context hook claude-code < event.json')
    .action((client: string) => runHook(client, command.optsWithGlobals()));
};
