import type { ChunkKind } from '../model/memory';
import type { Utterance } from './logs/read-log';

/** A message is never cut, so a chunk of one long message is longer. */
const CHUNK_CHARACTERS = 6000;
/** A prompt begins a new chunk, unless the one before is this short: "yes, do that" belongs with what it answers. */
const SHORT_PROMPT = 40;
const LEAST_DOCUMENT = 400;
const FIRST_HEADING = /^#{1,2} (.+)/m;
const RUN_ID = /\brun[_ -]?id\b[*"'`]{0,2} ?[:=][*]{0,2} ?["'`]?([A-Za-z\d][\w.-]{0,80}[A-Za-z\d])/i;

export interface Group {
  kind: ChunkKind;
  messages: Utterance[];
}

/** An exchange is a chunk; a plan or a report is one of its own. */
export function groupMessages(messages: readonly Utterance[]): Group[] {
  const groups: Group[] = [];
  let size = 0;
  for (const message of messages) {
    const kind = kindOf(message);
    const group = groups.at(-1);
    const last = group?.messages.at(-1);
    const follows =
      kind === 'conversation' &&
      group?.kind === kind &&
      last?.conversation === message.conversation &&
      last.branch === message.branch &&
      last.time.slice(0, 10) === message.time.slice(0, 10) &&
      (message.role === 'assistant' || message.text.length < SHORT_PROMPT) &&
      size + message.text.length <= CHUNK_CHARACTERS;
    size = (follows ? size : 0) + message.text.length;
    if (follows) group.messages.push(message);
    else groups.push({ kind, messages: [message] });
  }
  return groups;
}

function kindOf({ kind, role, text }: Utterance): ChunkKind {
  if (kind) return kind;
  const heading = role === 'assistant' && text.length >= LEAST_DOCUMENT && FIRST_HEADING.exec(text.slice(0, 300))?.[1];
  if (!heading) return 'conversation';
  if (/\bplan\b/i.test(heading)) return 'plan';
  return /\b(?:report|summary|findings|audit|review|walkthrough|post-?mortem)\b/i.test(heading)
    ? 'report'
    : 'conversation';
}

export function titleOf(kind: ChunkKind, text: string): string {
  const heading = kind === 'conversation' ? undefined : FIRST_HEADING.exec(text)?.[1];
  const line = (heading ?? text.slice(0, 400)).replace(/\s+/g, ' ').trim();
  return line.length > 90 ? `${line.slice(0, 90).replace(/ \S{0,20}$|[\ud800-\udbff]$/, '')}…` : line;
}

/** As in `run_id: nightly-42`. A digit tells an id from a type or a variable. */
export function runIdOf(text: string): string | undefined {
  const id = RUN_ID.exec(text)?.[1];
  return id && /[\d-]/.test(id) ? id : undefined;
}
