import type { CodeLink } from '../model/memory';
import type { Corpus } from './corpus';
import { sentencesOf } from './intents/classify';

/** Something that the user told an agent not to do again, and the code that was at hand. */
export interface Correction {
  text: string;
  chunk: string;
  code: CodeLink[];
}

const MAX_CHUNKS = 500;
const LASTING = /\b(never|always|must( not)?|from now on|we (don't|do not|only)|in this (repo|project|codebase))\b/i;
const OBJECTS = /^(no|nope|wrong|stop|don't|do not)\b.*\b(because|instead|not|otherwise)\b/i;
const OPENING = /^(no|nope|wrong|stop|actually|wait)\b[\s,.!:-]*/i;

/** Newest first. */
export function correctionsIn(corpus: Corpus): Correction[] {
  const chunks = corpus
    .refs()
    .slice(0, MAX_CHUNKS)
    .flatMap(({ path }) => corpus.read(path) ?? []);
  return chunks.flatMap((chunk, at) => {
    const said = chunk.messages.filter(({ role }) => role === 'user').flatMap(({ text }) => sentencesOf(text));
    const corrections = said.filter(
      (text) => (LASTING.test(text) || OBJECTS.test(text)) && !text.endsWith('?') && !/^I\b|never mind/i.test(text),
    );
    // What is objected to was done in the exchange before.
    const before = chunks.slice(at + 1).find(({ conversation }) => conversation === chunk.conversation);
    const code = chunk.code.length > 0 ? chunk.code : (before?.code ?? []);
    return corrections.map((text) => ({
      text: text.replace(OPENING, '').replace(/^\w/, (it) => it.toUpperCase()),
      chunk: chunk.id,
      code,
    }));
  });
}
