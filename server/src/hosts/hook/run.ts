import { resolve } from 'node:path';
import { clientNamed } from '../../agents/client-names';
import { dialectOf } from '../../agents/hooks/dialects';
import type { Dialect, HookReply, Payload } from '../../agents/hooks/event';
import { messageOf, UserError } from '../../model/errors';
import { parseJsonObject } from '../../platform/state-format';
import { decodeText } from '../../text/decode';
import { exitIfIdle } from '../cli/exit';
import type * as Responder from './respond';
import { readStdin, writeStdout } from './stdio';

/** Always prints one JSON object and exits 0: to some clients any other status means "deny". */
export async function runHook(
  client: string,
  { cwd, plugin = false }: { cwd?: string; plugin?: boolean },
  loadResponder: () => Promise<typeof Responder>,
): Promise<void> {
  let payload: Payload = {};
  let dialect: Dialect | undefined;
  let reply: HookReply & { isLate?: true } = {};
  try {
    const name = clientNamed(client);
    const given = parseJsonObject(decodeText(readStdin()));
    if (!given) throw new UserError('usage', 'Standard input holds no JSON object.', "An agent's hook gives one.");
    payload = given;
    dialect = dialectOf(name, payload);
    const event = dialect?.read(payload);
    const folder = resolve(cwd ?? '.', event?.cwd ?? '.');
    if (dialect && event)
      reply = await (await loadResponder()).respond(event, folder, dialect.asks, plugin ? name : undefined);
  } catch (error) {
    process.stderr.write(`ai-context: ${messageOf(error)}\n`);
  }
  writeStdout(`${JSON.stringify(dialect?.write(reply, payload) ?? {})}\n`);
  if (reply.isLate) process.exit();
  exitIfIdle();
}
