import * as vscode from 'vscode';
import type { EvidenceCheck } from '../../../server/src/model/evidence';
import type { Decision, KnowledgeEntry } from '../../../server/src/model/knowledge';
import type { Place } from '../locations';
import type { Server } from '../server';
import { markdownText } from '../text';

const MAX_SHOWN = 8;
const MAX_PASSAGES = 3;

/** The constraints, knowledge and decisions that stand on a line. Those about a whole file show on its first. */
export async function hoverAt(
  server: Server,
  place: Required<Place>,
  word: string | undefined,
  token: vscode.CancellationToken,
): Promise<vscode.Hover | undefined> {
  const target = `${place.repo}:${place.path}:${place.line}`;
  const [entries, decisions, written] = await Promise.all([
    server.run('knowledge.list', { target }, { token }),
    server.run('decision.list', { target }, { token }),
    passagesOnWord(server, place, word, token),
  ]);
  const isHere = ({ kind, path }: EvidenceCheck): boolean =>
    path === place.path && (kind !== 'file' || place.line === 1);
  const isRule = (it: KnowledgeEntry): number => Number(it.category === 'constraints');
  const records = [...entries.items.sort((a, b) => isRule(b) - isRule(a)), ...decisions.items].filter(
    ({ status, source, evidence }) =>
      (status === 'ACTIVE' || status === 'STALE') && source !== 'derived' && evidence.some(isHere),
  );
  if (records.length + written.length === 0) return undefined;
  const more =
    records.length > MAX_SHOWN
      ? [new vscode.MarkdownString(`And ${records.length - MAX_SHOWN} more, in the Knowledge view.`)]
      : [];
  return new vscode.Hover([...records.slice(0, MAX_SHOWN).map(describe), ...more, ...written]);
}

/** What the team's documents say of the symbol that the word declares or calls. */
async function passagesOnWord(
  server: Server,
  { repo, path, line }: Required<Place>,
  word: string | undefined,
  token: vscode.CancellationToken,
): Promise<vscode.MarkdownString[]> {
  const { id } = await server.run('locate', { repo, path, line, word }, { token });
  if (!word || !id.endsWith(word)) return [];
  const { items } = await server.run('passages', { target: id }, { token });
  return items
    .slice(0, MAX_PASSAGES)
    .map(
      (it) =>
        new vscode.MarkdownString(
          `$(quote) **${markdownText(`${it.path}:${it.line}`)}**: ${markdownText(it.text)}`,
          true,
        ),
    );
}

function describe(record: KnowledgeEntry | Decision): vscode.MarkdownString {
  const { status, origin, reason, note, hints = [] } = record;
  const [icon, label] =
    'claim' in record
      ? record.category === 'constraints'
        ? ['shield', 'Constraint']
        : ['book', 'Knowledge']
      : ['law', 'Decision'];
  const remarks = [
    status === 'STALE' && 'stale',
    origin !== 'person' && `from ${origin === 'agent' ? 'an' : 'a'} ${origin}`,
  ]
    .filter(Boolean)
    .join(', ');
  const text = new vscode.MarkdownString(
    `$(${status === 'STALE' ? 'warning' : icon}) **${label}**${remarks && ` (${remarks})`}: `,
    true,
  );
  const paragraphs = ['claim' in record ? record.claim : `${record.title}. ${record.decision}`, reason, note, ...hints];
  for (const paragraph of paragraphs) if (paragraph) text.appendMarkdown(`${markdownText(paragraph)}\n\n`);
  return text;
}
