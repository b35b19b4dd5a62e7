import {
  CHUNK_KINDS,
  type CheckedLink,
  type ChunkKind,
  type ChunkRef,
  HEARSAY,
  MEMORY_AGENTS,
  type MemoryAgent,
  type Message,
  type Statement,
  STATEMENT_TYPES,
  type StatementType,
} from '../../../model/memory';
import { count } from '../../../text/plural';
import { button, card, element, redraw } from './dom';
import type { Page } from './page';

const PAGE_SIZE = 30;
const TYPING_MS = 200;

export interface Query {
  text?: string;
  agent?: MemoryAgent;
  kind?: ChunkKind;
  since?: string;
  until?: string;
  limit: number;
}

type Listed = ChunkRef & { stale: boolean; text?: string };
type Opened = ChunkRef & { messages: Message[]; code: CheckedLink[]; truncated?: boolean };

/** Where the page gets its memory from: the engine, or the bundle inside a report. */
export interface MemorySource {
  chunks(query: Query): Promise<{ items: Listed[]; total: number; servedBy: string }>;
  statements(query: Query & { type?: StatementType }): Promise<{ items: Statement[]; total: number }>;
  read(id: string): Promise<Opened>;
  /** Shown where there is nothing. */
  hint: string;
}

const STATES = { same: 'unchanged', changed: 'changed since', gone: 'gone', unknown: 'may have changed' };

export function memoryBrowser(source: MemorySource): Page {
  return {
    title: 'Memory',
    mount(container, attempt) {
      const [found, timeline, reader] = [element('div'), element('div'), element('div', { class: 'reader' })];
      const fields = {
        text: element('input', { type: 'search', placeholder: 'Search what was said', 'aria-label': 'Search' }),
        agent: select('Any agent', MEMORY_AGENTS),
        kind: select('Any kind', CHUNK_KINDS),
        since: element('input', { type: 'date', 'aria-label': 'From', title: 'From' }),
        until: element('input', { type: 'date', 'aria-label': 'To', title: 'To' }),
        type: select('Any statement', STATEMENT_TYPES),
      };
      let limit = PAGE_SIZE;
      let latest = 0;
      let timer: ReturnType<typeof setTimeout> | undefined;

      const open = (id: string): void =>
        attempt(async () => {
          redraw(reader, drawChunk(await source.read(id)));
          reader.scrollIntoView({ block: 'nearest' });
        });
      const more = (id: string, { items, total }: { items: unknown[]; total: number }): HTMLElement | false =>
        items.length < total && button(id, `Show more of ${total}`, () => load(limit + PAGE_SIZE));
      const load = (wanted = PAGE_SIZE): void =>
        attempt(async () => {
          const turn = ++latest;
          const given = Object.entries(fields).map(([name, { value }]) => [name, value.trim() || undefined]);
          const { type, ...query } = { ...Object.fromEntries(given), limit: (limit = wanted) } as Query & {
            type?: StatementType;
          };
          const [chunks, statements] = await Promise.all([source.chunks(query), source.statements({ ...query, type })]);
          if (turn !== latest) return;
          const summary = chunks.total ? `${count(chunks.total, 'chunk')}, served by ${chunks.servedBy}.` : source.hint;
          const rows = chunks.items.map((it) => drawHit(it, open));
          redraw(
            found,
            card('Chunks', quiet(summary), element('ul', { class: 'scroll' }, ...rows), more('more-chunks', chunks)),
          );
          const lines = statements.items.map((it) => drawStatement(it, open));
          const note = quiet(lines.length ? 'Newest first. Types and links are guesses.' : 'No statement fits.');
          redraw(
            timeline,
            card('Timeline of intents', note, element('ul', {}, ...lines), more('more-statements', statements)),
          );
          if (!reader.hasChildNodes() && chunks.items[0])
            redraw(reader, drawChunk(await source.read(chunks.items[0].id)));
        });

      const filters = element('div', { class: 'filters', role: 'search' }, ...Object.values(fields));
      filters.addEventListener('input', () => {
        clearTimeout(timer);
        timer = setTimeout(() => load(), TYPING_MS);
      });
      container.append(filters, quiet(HEARSAY), element('div', { class: 'columns halves' }, found, reader), timeline);
      load();
      return undefined;
    },
  };
}

const quiet = (text: string): HTMLElement => element('p', { class: 'quiet' }, text);

function select(any: string, choices: readonly string[]): HTMLSelectElement {
  const options = choices.map((choice) => element('option', {}, choice));
  return element('select', { 'aria-label': any }, element('option', { value: '' }, any), ...options);
}

function factsOf({ date, agent, kind, branch, run }: ChunkRef): string {
  return [date.slice(0, 10), agent, kind, branch, run && `run ${run}`].filter(Boolean).join(' · ');
}

function drawHit(hit: Listed, open: (id: string) => void): HTMLElement {
  return element(
    'li',
    { class: 'stack' },
    button(`chunk-${hit.id}`, hit.title, () => open(hit.id), { class: 'link' }),
    element(
      'span',
      { class: 'quiet' },
      factsOf(hit),
      hit.stale && element('span', { class: 'warning' }, ' · code changed since'),
    ),
    hit.text !== undefined && element('span', { class: 'excerpt' }, hit.text),
  );
}

function drawChunk(chunk: Opened): HTMLElement {
  const code = chunk.code.map(({ path, symbol, state }) =>
    element(
      'li',
      {},
      element('code', { class: 'text' }, symbol ? `${path}#${symbol}` : path),
      element('span', { class: state === 'changed' || state === 'gone' ? 'warning' : 'quiet' }, STATES[state]),
    ),
  );
  const messages = chunk.messages.flatMap(({ role, time, text }) => [
    element('h3', {}, `${role} · ${time.slice(11, 16)} UTC`),
    element('blockquote', {}, text),
  ]);
  return card(
    'Reader',
    quiet(`${factsOf(chunk)} · ${chunk.id}`),
    element('div', { class: 'scroll', tabindex: '0' }, element('ul', {}, ...code), ...messages),
    chunk.truncated && quiet(`This is only its beginning; the whole is in ${chunk.path}.`),
  );
}

function drawStatement(
  { id, chunk, date, agent, role, type, state, flags, links, text }: Statement,
  open: (id: string) => void,
): HTMLElement {
  const related = links
    .filter((link) => link.type !== 'links_to')
    .map((link) =>
      button(`link-${id}-${link.to}`, link.type.replace('_', ' '), () => open(link.to.split('.')[0]!), {
        class: 'link',
      }),
    );
  const marks = flags
    .filter((flag) => flag !== state)
    .map((flag) => element('span', { class: flag === 'researched' ? '' : 'warning' }, flag));
  return element(
    'li',
    {},
    element('time', { class: 'quiet' }, date.slice(0, 10)),
    element('span', { class: `tag wide ${state}` }, `${type}, ${state}`),
    element(
      'span',
      { class: 'text stack' },
      text,
      element(
        'span',
        { class: 'quiet marks' },
        role === 'user' ? `the user to ${agent}` : agent,
        element('code', {}, id),
        ...marks,
        ...related,
      ),
    ),
    button(`statement-${id}`, 'Read', () => open(chunk)),
  );
}
