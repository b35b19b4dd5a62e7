import { type Location, MODULE_SYMBOL } from '../../model/ids';
import { ENTRY_KINDS, NODE_KINDS, SURFACE_KINDS } from '../../model/node-kinds';
import { codeBlock, escapeMarkdown, inlineCode } from '../../text/markdown';
import { estimateTokens } from '../../text/tokens';
import type { Budget, ContextAnswer, ContextFile, ContextNote, SliceLink, SourceReport } from './answer';

type PlaceWriter = (place: Partial<Location>) => string;

/** In the order in which work flows. */
const SLICE_LABELS = Object.fromEntries([
  ['request', 'requested by'],
  ['caller', 'used by'],
  ...ENTRY_KINDS.map((kind) => [kind, kind]),
  ['handler', 'handler'],
  ...SURFACE_KINDS.filter((kind) => !ENTRY_KINDS.includes(kind)).map((kind) => [
    kind,
    NODE_KINDS[kind].title.toLowerCase(),
  ]),
  ['test', 'tests'],
]) as Record<SliceLink['kind'], string>;

/** Counting the line break that ends it on a terminal. */
export function fitsBudget(text: string, { maxTokens = Infinity, maxBytes = Infinity }: Budget): boolean {
  return estimateTokens(`${text}\n`) <= maxTokens && Buffer.byteLength(text) < maxBytes;
}

/** The answer as Markdown, never longer than its budget. */
export function renderAnswer(answer: ContextAnswer): string {
  let text = renderWhole(answer);
  // A budget can be too small even for the words that say so.
  while (text && !fitsBudget(text, answer.budget)) text = text.replace(/\s*\S*$/, '');
  return text;
}

export function renderWhole(answer: ContextAnswer): string {
  const { items, priorArt, notes, readAs } = answer;
  const places = [...items, ...items.flatMap(({ slice }) => slice), ...priorArt, ...notes];
  const isMixed = new Set(places.flatMap(({ repo }) => repo ?? [])).size > 1;
  const place: PlaceWriter = ({ repo, path, line }) =>
    inlineCode(`${isMixed && repo ? `${repo}:` : ''}${path}${line && line > 1 ? `:${line}` : ''}`);
  const section = (title: string, lines: string[]): string[] => (lines.length ? [[title, ...lines].join('\n')] : []);
  const sections = [
    ...section(
      answer.strength === 'strong' ? 'Files, best first:' : 'Files, best first (no strong match):',
      items.flatMap((item) => fileLines(item, place)),
    ),
    ...section(
      'Prior art:',
      priorArt.map((it) => `- ${inlineCode(it.signature)} ${place(it)}`),
    ),
    ...section(
      'Notes:',
      notes.map((note) => noteLine(note, place)),
    ),
  ];
  const reading = readAs ? [`Read through the project's translations as ${inlineCode(readAs.join(' '))}.`] : [];
  return [...(sections.length ? [...reading, ...sections] : [emptyLine(answer)]), closingLine(answer)].join('\n\n');
}

function emptyLine({ strength, truncated }: ContextAnswer): string {
  if (strength === 'none') return 'Nothing in the project bears on that.';
  return truncated ? 'Nothing fits the budget.' : 'Nothing new bears on that.';
}

function fileLines(item: ContextFile, place: PlaceWriter): string[] {
  const reasons = escapeMarkdown(item.reasons.join('; '));
  const lines = [`- ${place(item)} (${item.confidence.toFixed(2)})${item.stale ? ' STALE' : ''}: ${reasons}`];
  for (const { line, signature } of item.symbols) lines.push(`  - ${line}: ${inlineCode(signature)}`);
  for (const [kind, label] of Object.entries(SLICE_LABELS)) {
    const links = item.slice.filter((link) => link.kind === kind).map((link) => linkText(link, item, place));
    if (links.length) lines.push(`  - ${label}: ${links.join(', ')}`);
  }
  return item.text ? [...lines, codeBlock(item.text)] : lines;
}

function linkText(link: SliceLink, item: ContextFile, place: PlaceWriter): string {
  const guess = link.certainty === 'inferred' ? ' (inferred)' : '';
  if (link.kind === 'test' || link.name === MODULE_SYMBOL) return place(link) + guess;
  if (link.access) return `${link.access}s ${inlineCode(link.name)}${guess}`;
  const isHere = link.repo === item.repo && link.path === item.path;
  return `${inlineCode(link.name)}${isHere ? '' : ` ${place(link)}`}${guess}`;
}

function noteLine(note: ContextNote, place: PlaceWriter): string {
  const where = note.path ? ` ${place(note)}` : '';
  const why = note.kind === 'commit' ? '' : ` (${escapeMarkdown(note.reasons.join('; '))})`;
  return `- ${note.stale ? 'STALE ' : ''}${escapeMarkdown(note.kind)}: ${escapeMarkdown(note.text)}${where}${why}`;
}

function closingLine({ sources, truncated, items, total }: ContextAnswer): string {
  const named = sources.filter(({ status }) => status !== 'unavailable').map(sourceText);
  const cut = items.length < total ? `${items.length} of ${total} files` : 'Cut short';
  return `${truncated ? `${cut}; raise the budget or the limit for more. ` : ''}Sources: ${named.join(', ') || 'none'}.`;
}

function sourceText({ name, status, message }: SourceReport): string {
  const problem = status === 'served' ? '' : ` (${status.replace('-', ' ')}: ${message?.replace(/\.$/, '')})`;
  return escapeMarkdown(name + problem);
}
