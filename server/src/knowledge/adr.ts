import { posix } from 'node:path';
import type { IndexedFile } from '../model/graph';
import { type FileKey, fileKey } from '../model/ids';
import type { Alternative, Decision } from '../model/knowledge';
import { hashOf } from '../text/hash';
import { redactSecrets } from '../text/redact';
import type { Checkout } from './checkout';
import { textOf } from './evidence/source';
import { placeOfTarget } from './evidence/verdict';

const ADR_PATH =
  /(?:^|\/)(?:(?:adrs?|decisions|(?:architecture[-_])?decision[-_]records|architecture[-_]decisions)\/[^/]+|adr[-_]?\d+[^/]*)\.(?:md|mdx|markdown)$/i;
const NO_ADR = /(?:^|\/)(?:readme|index|[^/]*template[^/]*)\.\w+$/i;
const MAX_SECTION = 2000;

interface Section {
  heading: string;
  body: string;
}

/** Kept for as long as the list of files is the same, so that a save costs no pass over it. */
let found: { structure: string; keys: FileKey[] } | undefined;

/** The project's architecture decision records, in Nygard's form or MADR's. The files stay the authority. */
export function readAdrs(checkout: Checkout): Decision[] {
  const { index } = checkout;
  if (found?.structure !== index.structure) {
    const isAdr = ({ path, role }: IndexedFile): boolean =>
      role === 'document' && ADR_PATH.test(path) && !NO_ADR.test(path);
    found = {
      structure: index.structure,
      keys: index
        .files()
        .filter(isAdr)
        .map(({ key }) => key),
    };
  }
  const files = found.keys.flatMap((key) => index.file(key) ?? []);
  return files.flatMap((file) => readAdr(checkout, file, files) ?? []);
}

const idOf = ({ key }: IndexedFile): string => `adr-${hashOf(key).slice(0, 8)}`;
const numberOf = (text: string): number => Number(/\d+/.exec(text)?.[0]);

function readAdr(checkout: Checkout, file: IndexedFile, all: IndexedFile[]): Decision | undefined {
  const { index } = checkout;
  const text = redactSecrets(textOf(checkout, file)).replace(/<!--[^]*?-->/g, '');
  const sections = sectionsOf(text);
  const body = (heading: RegExp): string =>
    sections.find((it) => heading.test(it.heading))?.body.slice(0, MAX_SECTION) ?? '';
  const decision = body(/^(the )?decisions?( outcome)?$/i);
  if (!decision) return undefined;
  const status = body(/^status$/i) || (/^[-* \t]*status[*: \t]+(.+)$/im.exec(text)?.[1]?.trim() ?? '');
  const successor = /^\W*(?:superseded|replaced)\b(?: by)?(.*)/im.exec(status)?.[1];
  const siblings = all.filter((it) => it !== file && posix.dirname(it.key) === posix.dirname(file.key));
  const next =
    siblings.find(({ path }) => successor?.includes(posix.basename(path))) ??
    siblings.find(({ path }) => numberOf(posix.basename(path)) === numberOf(successor ?? ''));
  const isDropped = /^\W*(rejected|deprecated|withdrawn|obsolete)/i.test(status);
  const isProposed = /^\W*(proposed|draft)/i.test(status);
  const named = [...text.matchAll(/`([^`\s]+[./][^`\s]+)`/g)].flatMap(
    ([, path]) => index.file(fileKey(file.repo, path ?? '')) ?? [],
  );
  const consequences = sections.filter(({ heading }) => /consequences|^(positive|negative|neutral)$/i.test(heading));
  return {
    id: idOf(file),
    title: /^title:\s*["']?(.+?)["']?$/m.exec(text)?.[1] ?? /^#\s+(.+)$/m.exec(text)?.[1] ?? posix.basename(file.path),
    decision: plain(decision),
    context: plain(body(/^context/i)),
    alternatives: alternativesOf(sections, decision),
    consequences: consequences.flatMap((it) =>
      itemsOf(it.body).length ? itemsOf(it.body) : it.body.slice(0, MAX_SECTION) || [],
    ),
    status: successor === undefined ? (isDropped ? 'RETIRED' : 'ACTIVE') : 'SUPERSEDED',
    reason: successor !== undefined || isDropped ? status : undefined,
    supersededBy: next && idOf(next),
    origin: 'person',
    scope: { kind: 'REPOSITORY', repo: file.repo },
    source: 'adr',
    applies: !isProposed,
    note: isProposed ? 'Reference only: it is proposed, and not yet accepted.' : undefined,
    evidence: [...new Set([file, ...named])].map((it) => ({
      kind: 'file',
      ...placeOfTarget(index, { kind: 'file', file: it }),
      state: 'fresh',
      stale: false,
    })),
  };
}

function sectionsOf(text: string): Section[] {
  const sections: Section[] = [];
  let inCode = false;
  for (const line of text.split('\n')) {
    if (/^\s*(```|~~~)/.test(line)) inCode = !inCode;
    const heading = inCode ? undefined : /^#{1,6}\s+(?:\d+\.\s*)?(.+)$/.exec(line)?.[1];
    const open = sections.at(-1);
    if (heading !== undefined) sections.push({ heading: heading.replace(/[*:#]/g, '').trim(), body: '' });
    else if (open) open.body += `${line}\n`;
  }
  return sections.map(({ heading, body }) => ({ heading, body: body.trim() }));
}

function itemsOf(body: string): string[] {
  return [...body.matchAll(/^(?:[-*+]|\d+\.)\s+(.+(?:\n {2,}\S.*)*)/gm)].map(([, item = '']) =>
    item.replace(/\s+/g, ' '),
  );
}

/** Without emphasis and the addresses of links. */
function plain(markdown: string): string {
  return markdown.replace(/\[([^\]\n]+)\]\([^)\s]*\)/g, '$1').replaceAll('**', '');
}

function alternativesOf(sections: Section[], decision: string): Alternative[] {
  const listed = sections.filter(({ heading }) =>
    /^(considered|rejected|other)? ?(options|alternatives)/i.test(heading),
  );
  const options = listed
    .flatMap(({ body }) => itemsOf(plain(body)))
    .map((item) => {
      const [option = item, ...why] = item.split(/: | [-–—] /);
      const pros = itemsOf(plain(sections.find(({ heading }) => plain(heading) === option)?.body ?? ''));
      const drawbacks = pros.flatMap((it) => /^bad\b,? (?:because )?(.+)/i.exec(it)?.[1] ?? []);
      return { option, rejectedBecause: (drawbacks.length ? drawbacks : why).join('; ') };
    });
  // The chosen option stands in the list too, often under a longer or shorter name.
  const wording = (text: string): string =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim();
  const outcome = wording(/chosen option:\s*["“]?(.+?)(?:["”]|,? because|$)/im.exec(plain(decision))?.[1] ?? '');
  const names = options.map(({ option }) => wording(option));
  const chosen = names.includes(outcome)
    ? outcome
    : names.find((it) => outcome && (it.includes(outcome) || outcome.includes(it)));
  return options.filter((_, at) => names[at] !== chosen);
}
