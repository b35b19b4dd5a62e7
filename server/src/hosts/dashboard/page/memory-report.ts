import type { ChunkRef, MemoryBundle } from '../../../model/memory';
import { count } from '../../../text/plural';
import { mergeBundles, parseBundle } from '../bundles';
import { button, element } from './dom';
import { memoryBrowser, type Query } from './memory-browser';
import { attempt, problem } from './problem';

const EXCERPT_LENGTH = 240;

let bundle = parseBundle(document.getElementById('bundle')?.textContent ?? '');
const size = element('span', { class: 'quiet text', role: 'status' });
const main = element('main');
const picker = element('input', { type: 'file', accept: '.json', multiple: '', hidden: '' });

const wordsOf = ({ text = '' }: Query): string[] => text.toLowerCase().split(/\s+/).filter(Boolean);
const textOf = ({ messages }: MemoryBundle['chunks'][number]): string => messages.map(({ text }) => text).join('\n');
const has = (text: string, query: Query): boolean => wordsOf(query).every((word) => text.toLowerCase().includes(word));

function fits({ agent, kind, date }: ChunkRef, query: Query): boolean {
  const day = date.slice(0, 10);
  return (
    agent === (query.agent ?? agent) &&
    kind === (query.kind ?? kind) &&
    day >= (query.since ?? day) &&
    day <= (query.until ?? day)
  );
}

const page = memoryBrowser({
  async chunks(query) {
    const all = bundle.chunks.filter((chunk) => fits(chunk, query) && has(textOf(chunk), query));
    const [word] = wordsOf(query);
    const items = all.slice(0, query.limit).map((chunk) => {
      const from = Math.max(
        0,
        textOf(chunk)
          .toLowerCase()
          .indexOf(word ?? '') -
          EXCERPT_LENGTH / 4,
      );
      return { ...chunk, text: word && textOf(chunk).slice(from, from + EXCERPT_LENGTH) };
    });
    return { items, total: all.length, servedBy: 'keywords' };
  },
  async statements(query) {
    const chunks = new Set(bundle.chunks.filter((chunk) => fits(chunk, query)).map(({ id }) => id));
    const all = bundle.statements.filter(
      ({ chunk, type, text }) => chunks.has(chunk) && type === (query.type ?? type) && has(text, query),
    );
    return { items: all.toReversed().slice(0, query.limit), total: all.length };
  },
  async read(id) {
    const chunk = bundle.chunks.find((it) => it.id === id);
    if (!chunk) throw new Error(`The chunk ${id} is not in this report.`);
    return chunk;
  },
  hint: 'Nothing in this report fits.',
});

function show(): void {
  size.textContent = `${count(bundle.chunks.length, 'chunk')}, ${count(bundle.statements.length, 'statement')}`;
  main.replaceChildren();
  page.mount(main, attempt);
}

function exportBundle(): void {
  const href = URL.createObjectURL(new Blob([JSON.stringify(bundle)], { type: 'application/json' }));
  element('a', { href, download: 'memory-bundle.json' }).click();
}

picker.addEventListener('change', () =>
  attempt(async () => {
    const files = [...(picker.files ?? [])];
    picker.value = '';
    const others = await Promise.all(files.map(async (file) => parseBundle(await file.text())));
    bundle = mergeBundles([bundle, ...others]);
    show();
  }),
);

const actions = [button('export', 'Export JSON', exportBundle), button('merge', 'Merge JSON…', () => picker.click())];
document.body.append(
  element('header', {}, element('h1', {}, 'Memory report'), size, ...actions, picker),
  problem,
  main,
);
show();
