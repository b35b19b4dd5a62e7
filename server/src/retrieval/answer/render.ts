import { type FileKey, keyOf, type Location, MODULE_SYMBOL } from '../../model/ids';
import { addToList } from '../../model/list-map';
import { ENTRY_KINDS, NODE_KINDS, SURFACE_KINDS } from '../../model/node-kinds';
import { codeBlock, escapeMarkdown, inlineCode } from '../../text/markdown';
import { count } from '../../text/plural';
import { estimateTokens } from '../../text/tokens';
import type { Budget, ContextAnswer, ContextFile, ContextNote, SliceLink, SourceReport } from './answer';
import type { NameUses } from './name-uses';

type PlaceWriter = (place: Partial<Location>) => string;

const FILES_WITH_REASONS = 2;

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
  ['sibling', 'the same for another case'],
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
  const { items, uses, priorArt, notes, readAs } = answer;
  const places = [
    ...items,
    ...items.flatMap(({ slice }) => slice),
    ...uses.flatMap((it) => it.places),
    ...priorArt,
    ...notes,
  ];
  const isMixed = answer.namesRepositories ?? new Set(places.flatMap(({ repo }) => repo ?? [])).size > 1;
  const place: PlaceWriter = ({ repo, path, line }) =>
    inlineCode(`${isMixed && repo ? `${repo}:` : ''}${path}${line && line > 1 ? `:${line}` : ''}`);
  const section = (title: string, lines: string[]): string[] => (lines.length ? [[title, ...lines].join('\n')] : []);
  const sections = [
    ...section(
      answer.strength === 'strong' ? 'Files, best first:' : 'Files, best first (no strong match):',
      items.flatMap((item, at) => (answer.hasSource ? sourceFileLines(item, at, place) : fileLines(item, place))),
    ),
    ...section(
      'Spelled at:',
      uses.map((it) => usesLine(it, place)),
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
  return [...lines, ...sliceLines(item, place)];
}

/** Its lines say more than its symbols and reasons would. */
function sourceFileLines(item: ContextFile, rank: number, place: PlaceWriter): string[] {
  const where = place(item.text ? { ...item, line: undefined } : item);
  const reasons = rank < FILES_WITH_REASONS ? `: ${escapeMarkdown(item.reasons.join('; '))}` : '';
  return [
    `- ${where}${item.stale ? ' STALE' : ''}${reasons}`,
    ...sliceLines(item, place),
    ...(item.text ? [codeBlock(item.text)] : []),
  ];
}

function sliceLines(item: ContextFile, place: PlaceWriter): string[] {
  return Object.entries(SLICE_LABELS).flatMap(([kind, label]) => {
    const links = item.slice.filter((link) => link.kind === kind).map((link) => linkText(link, item, place));
    return links.length > 0 ? `  - ${label}: ${links.join(', ')}` : [];
  });
}

function usesLine({ name, total, places }: NameUses, place: PlaceWriter): string {
  const byFile = new Map<FileKey, Location[]>();
  for (const it of places) addToList(byFile, keyOf(it), it);
  const files = Array.from(
    byFile.values(),
    (all) => `${place({ ...all[0], line: undefined })} ${all.map(({ line }) => line).join(',')}`,
  );
  const amount =
    places.length < total
      ? `${places.length} of ${total} lines; ask for the name alone to get more`
      : `all ${count(total, 'line')}`;
  return `- ${inlineCode(name)} (${amount}): ${files.join('; ')}`;
}

function linkText(link: SliceLink, item: ContextFile, place: PlaceWriter): string {
  const guess = link.certainty === 'inferred' ? ' (inferred)' : '';
  if (link.kind === 'test' || link.kind === 'sibling' || link.name === MODULE_SYMBOL) return place(link) + guess;
  if (link.access) return `${link.access}s ${inlineCode(link.name)}${guess}`;
  const isHere = link.repo === item.repo && link.path === item.path;
  return `${inlineCode(link.name)}${isHere ? '' : ` ${place(link)}`}${guess}`;
}

function noteLine(note: ContextNote, place: PlaceWriter): string {
  const where = note.path ? ` ${place(note)}` : '';
  const why = note.kind === 'commit' ? '' : ` (${escapeMarkdown(note.reasons.join('; '))})`;
  return `- ${note.stale ? 'STALE ' : ''}${escapeMarkdown(note.kind)}: ${escapeMarkdown(note.text)}${where}${why}`;
}

function closingLine({ sources, truncated, items, total, hasSource }: ContextAnswer): string {
  const named = sources.filter(({ status }) => status !== 'unavailable').map(sourceText);
  const cut =
    items.length < total ? `${items.length} of ${total} files` : hasSource ? 'Only the best passages' : 'Cut short';
  return `${truncated ? `${cut}; raise the budget or the limit for more. ` : ''}Sources: ${named.join(', ') || 'none'}.`;
}

function sourceText({ name, status, message }: SourceReport): string {
  const problem = status === 'served' ? '' : ` (${status.replace('-', ' ')}: ${message?.replace(/\.$/, '')})`;
  return escapeMarkdown(name + problem);
}
