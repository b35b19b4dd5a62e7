import type { Speaker } from '../../model/memory';
import { hashOf } from '../../text/hash';
import { withoutInjected } from './injected';
import { filesOf, type Json, type LogFormat, objectOf, partsOf, type Said, stringOf, textOf, timeOf } from './log';

/** A part that is one element, or the tag around an image: Codex's own additions to a prompt. */
const WRAPPED = /^\s*(?:<([a-z][\w-]*)[^>]*>[^]*<\/\1[^>]*>|<\/?image[^>]*>)\s*$/;
const RECORD_TYPES = new Set<unknown>(['session_meta', 'response_item', 'event_msg', 'turn_context']);
const MOST_ECHOES = 8;

export const codex: LogFormat = {
  agent: 'codex',
  recognizes: ({ type, role, record_type, created_at }) =>
    RECORD_TYPES.has(type) || record_type === 'state' || (!!role && (type === 'message' || !!created_at)),
  open(session, say) {
    /** Most messages are logged twice, as an event and as an item, in either order; some only once. */
    const sayOnce = (form: string, role: Speaker, raw: string, kind?: Said['kind']): void => {
      const plan = /<proposed_plan>([^]*)<\/proposed_plan>/.exec(raw);
      if (plan && role === 'assistant') {
        sayOnce(form, role, raw.replace(plan[0], ''));
        return sayOnce(form, role, plan[1]!, 'plan');
      }
      const text = withoutInjected(raw, role);
      if (!text) return;
      const hash = hashOf(role + text.replace(/\s+/g, ''));
      const echoes = (session.echoes ??= []);
      const at = echoes.findLastIndex((echo) => echo.startsWith(hash) && !echo.includes(form, hash.length));
      if (at >= 0) return void (echoes[at] += form);
      if (echoes.push(hash + form) > MOST_ECHOES) echoes.shift();
      say({ role: session.isSubagent ? 'assistant' : role, text, kind });
    };
    const event = ({ type, message, item, changes }: Json): void => {
      if (type === 'user_message') sayOnce('E', 'user', textOf(message));
      else if (type === 'agent_message') sayOnce('E', 'assistant', textOf(message));
      else if (changes) say({ role: 'assistant', files: Object.keys(objectOf(changes)) });
      else if (type === 'item_completed') completed(objectOf(item));
    };
    const completed = ({ type, content, text, changes }: Json): void => {
      if (type === 'UserMessage') sayOnce('C', 'user', textOf(content));
      else if (type === 'AgentMessage') sayOnce('C', 'assistant', textOf(content));
      else if (type === 'Plan') sayOnce('C', 'assistant', textOf(text), 'plan');
      else if (type === 'FileChange') say({ role: 'assistant', files: Object.keys(objectOf(changes)) });
    };
    const item = ({ role, content, message, input, arguments: given }: Json): void => {
      if (role === 'assistant') sayOnce('I', role, textOf(content ?? message));
      else if (role === 'user') {
        const parts = partsOf(content ?? message);
        session.folder ??= /<cwd>(.+?)<\/cwd>/.exec(parts.join())?.[1];
        sayOnce('I', role, parts.filter((part) => !WRAPPED.test(part) && withoutInjected(part, role)).join('\n\n'));
      } else if (input ?? given) say({ role: 'assistant', files: filesOf(input ?? given) });
    };
    return {
      record(record) {
        const payload = objectOf(record.payload);
        session.time = timeOf(record.timestamp ?? record.created_at) ?? session.time;
        if (record.type === 'event_msg') return event(payload);
        if (record.type === 'response_item') return item(payload);
        // The first rollouts had no envelope.
        if (!record.payload) return item(record);
        if (record.type === 'session_meta') {
          session.isFork ||= !!payload.forked_from_id || session.folder !== undefined;
          if (session.folder !== undefined) return;
          session.conversation = stringOf(payload.id) ?? session.conversation;
          session.branch = stringOf(objectOf(payload.git).branch);
          session.isSubagent = 'subagent' in objectOf(payload.source);
        }
        session.folder ??= stringOf(payload.cwd);
      },
    };
  },
};

/** `history.jsonl`: the prompts of every session, without their folder. */
export const codexHistory: LogFormat = {
  agent: 'codex',
  isShared: true,
  recognizes: ({ session_id, ts, text }) => !!session_id && ts !== undefined && typeof text === 'string',
  open: (session, say) => ({
    record({ session_id, ts, text }) {
      session.conversation = stringOf(session_id) ?? 'unknown';
      session.time = timeOf(ts);
      say({ role: 'user', text: textOf(text) });
    },
  }),
};
