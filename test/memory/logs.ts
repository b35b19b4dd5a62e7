import { type Files, type Sandbox, writeFiles } from '../tools/sandbox';
import { initialized } from '../tools/indexed';

export const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
export const at = (day: number, minute = 0) => new Date(Date.UTC(2026, 0, day, 10, minute)).toISOString();

/** Turns alternate, the user's first. A turn is text, or content blocks. */
export function claudeLog(cwd: string, turns: unknown[], { day = 1, sessionId = `session-${day}`, from = 0 } = {}) {
  return lines(
    ...turns.map((content, turn) => {
      const type = turn % 2 ? 'assistant' : 'user';
      return {
        type,
        sessionId,
        cwd,
        gitBranch: 'main',
        timestamp: at(day, from + turn),
        message: { role: type, content },
      };
    }),
  );
}

export function codexLog(cwd: string, turns: string[], { day = 1, id = `thread-${day}`, ...meta }: any = {}) {
  const record = (type, payload, turn = 0) => ({ timestamp: at(day, turn), type, payload });
  const item = (role, text) => ({ type: 'message', role, content: [{ type: 'input_text', text }] });
  return lines(
    record('session_meta', { id, cwd, git: { branch: 'dev' }, ...meta }),
    record('response_item', item('user', '# AGENTS.md instructions for /shop\n\nBe brief.')),
    record('response_item', item('user', '<some_new_preamble>Sandboxed.</some_new_preamble>')),
    ...turns.flatMap((text, turn) => [
      record('response_item', item(turn % 2 ? 'assistant' : 'user', text), turn),
      record(
        'event_msg',
        {
          type: 'item_completed',
          item: { type: turn % 2 ? 'AgentMessage' : 'UserMessage', content: [{ type: 'text', text }] },
        },
        turn,
      ),
    ]),
  );
}

export const CART =
  'export function cartTotal(cents: number[]) {\n  return cents.length;\n}\nexport const other = () => 1;\n';

/** An initialized project, and a way to put logs in the temporary home. */
export async function shopWithLogs(box: Sandbox, logs: (root: string) => Files = () => ({})) {
  const root = box.gitProject({ 'src/cart.ts': CART });
  const engine = await initialized(root);
  const write = (files: Files) => writeFiles(box.home, files);
  write(logs(root));
  /** Every message, oldest first, as `role: text`. */
  const said = async (filter = {}) => {
    const all: string[] = [];
    for (const { id } of (await engine.run('memory.steer', filter)).items.reverse()) {
      const { messages } = await engine.run('memory.read', { id, maxChars: 1e7, ...filter });
      all.push(...messages.map(({ role, text }) => `${role}: ${text}`));
    }
    return all;
  };
  return { root, engine, write, said, imported: (input = {}) => engine.run('memory.import', input) };
}
