import { codeKey } from '../../../memory/corpus';
import { checkLinks } from '../../../memory/links';
import { excerptOf } from '../../../memory/search';
import { fileKey } from '../../../model/ids';
import type { Speaker } from '../../../model/memory';
import type { CallOptions } from '../../../model/progress';
import { compareText } from '../../../text/order';
import type { Subject } from '../../../work/node-history';
import type { Session } from '../../session';
import { withMemory } from './corpus';

const EXCERPT_LENGTH = 300;
/** Words that draw an excerpt to where a reason is given. */
const REASONS = 'because decided instead reason';

export interface Quotation {
  id: string;
  date: string;
  agent: string;
  role: Speaker;
  text: string;
  /** This very file or symbol has changed since. */
  stale: boolean;
}

/** What was said about a file or symbol, newest first. */
export function saidAbout(
  session: Session,
  { repository, path, symbol }: Subject,
  limit: number,
  call: CallOptions,
): Promise<Quotation[]> {
  const name = symbol?.qualifiedName;
  return withMemory(session, {}, call, async (corpus, index) => {
    const ids = corpus.lookup(codeKey(repository.id, path, name)).map(({ id }) => id);
    // A chunk about one of a file's symbols is about the file too.
    const inFile = name || !corpus.size ? [] : ((await index())?.symbolsIn(fileKey(repository.id, path)) ?? []);
    for (const it of inFile)
      ids.push(...corpus.lookup(codeKey(repository.id, path, it.qualifiedName)).map(({ id }) => id));
    const refs = [...new Set(ids)].flatMap((id) => corpus.ref(id) ?? []).sort((a, b) => compareText(b.date, a.date));
    const current = refs.length ? await index() : undefined;
    return refs.slice(0, limit).flatMap(({ id, date, agent, path: file }) => {
      const chunk = corpus.read(file);
      if (!chunk) return [];
      const links = chunk.code.filter(
        (it) => it.repo === repository.id && it.path === path && (!name || it.symbol === name),
      );
      const excerpt = excerptOf(chunk.messages, `${name ?? path.split('/').at(-1)} ${REASONS}`, EXCERPT_LENGTH, {
        oneSpeaker: true,
      });
      return [{ id, date, agent, ...excerpt, stale: checkLinks(current, links).stale }];
    });
  });
}
