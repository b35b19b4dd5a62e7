import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { clientNamed } from '../../agents/client-names';
import { dialectOf } from '../../agents/hooks/dialects';
import type { Dialect, Payload } from '../../agents/hooks/event';
import { messageOf, UserError } from '../../model/errors';
import { parseJsonObject } from '../../platform/state-format';
import { decodeText } from '../../text/decode';
import { exitWhenWritten } from '../cli/exit';
import type { HostCommand } from '../cli/host-command';
import { respond } from './respond';

/** Always prints one JSON object and exits 0: to some clients any other status means "deny". */
async function runHook(client: string, cwd: string | undefined): Promise<void> {
  let payload: Payload = {};
  let dialect: Dialect | undefined;
  let reply: Awaited<ReturnType<typeof respond>> = {};
  try {
    const name = clientNamed(client);
    const given = process.stdin.isTTY ? undefined : parseJsonObject(decodeText(await buffer(process.stdin)));
    if (!given) throw new UserError('usage', 'Standard input holds no JSON object.', "An agent's hook gives one.");
    payload = given;
    dialect = dialectOf(name, payload);
    const event = dialect?.read(payload);
    if (dialect && event) reply = await respond(event, resolve(cwd ?? '.', event.cwd ?? '.'), dialect.asks);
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
    .allowUnknownOption()
    .allowExcessArguments()
    .addHelpText('after', '\nExample:\n  ai-context hook claude-code < event.json')
    .action((client: string) => runHook(client, command.optsWithGlobals<{ cwd?: string }>().cwd));
};
