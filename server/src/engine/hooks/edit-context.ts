import type { Conversation } from '../../agents/hooks/conversation';
import type { InitializedCheckout } from '../../knowledge/checkout';
import { currentKnowledge } from '../../knowledge/current';
import { passagesAbout, type QuotedPassage, targetsInFile } from '../../knowledge/documents/passages';
import { type FileKey, fileKey } from '../../model/ids';
import type { JudgedRecord } from '../../model/knowledge';
import type { Repository } from '../../model/project';
import { repositoryOf } from '../../project/exclusions';
import { hashOf } from '../../text/hash';
import { escapeMarkdown } from '../../text/markdown';
import { shorten } from '../../text/shorten';
import { linesWithin } from '../../text/tokens';
import { renderQuotations } from '../operations/answers/quotations';

const SECTION_TOKENS = 900;
const MAX_TEXT = 600;
const MAX_PASSAGES = 3;
const BASELINE = 'baseline';

type Claim = JudgedRecord & { text: string; isConstraint: boolean };

/** Once it is confirmed it can turn stale anew. */
const staleKey = ({ id, checkedAt }: Claim): string => `turned-stale:${id}:${checkedAt}`;

const passagesKey = (file: FileKey): string => `passages:${file}`;

async function claimsOf(checkout: InitializedCheckout): Promise<Claim[]> {
  const { entries, decisions } = await currentKnowledge(checkout);
  return [
    ...entries.map((it) => ({ ...it, text: it.claim, isConstraint: it.category === 'constraints' })),
    ...decisions.map((it) => ({ ...it, text: `${it.title}: ${it.decision}`, isConstraint: false })),
  ].filter(({ applies, status }) => applies && (status === 'ACTIVE' || status === 'STALE'));
}

/** Before an edit: what is stale already is not that edit's doing. */
export async function noteWhatIsStale(checkout: InitializedCheckout, conversation: Conversation): Promise<void> {
  const stale = (await claimsOf(checkout)).filter(({ status }) => status === 'STALE');
  conversation.claim([BASELINE, ...stale.map(staleKey)]);
}

/** Passages are quoted once for each file. After that only a constraint, or a claim that can turn stale, is news. */
export async function mayBearOnEdit(
  checkout: InitializedCheckout,
  conversation: Conversation,
  paths: readonly string[],
): Promise<boolean> {
  const files = paths.flatMap((path) => repositoryOf(checkout.project, path) ?? []);
  if (files.some(({ repository, path }) => !conversation.has(passagesKey(fileKey(repository.id, path))))) return true;
  return (await claimsOf(checkout)).some(({ origin, isConstraint }) => isConstraint || origin !== 'derived');
}

/** The constraints on the files and, once they are edited, the claims that have turned stale. Paths are absolute. */
export async function editContext(
  checkout: InitializedCheckout,
  conversation: Conversation,
  paths: readonly string[],
  isDone: boolean,
): Promise<string | undefined> {
  const files = paths.flatMap((path) => repositoryOf(checkout.project, path) ?? []);
  const isHere = ({ evidence }: Claim): boolean =>
    evidence.some(({ repo, path }) => files.some((it) => it.repository.id === repo && it.path === path));
  const claims = await claimsOf(checkout);
  // With a baseline, an edit's effect on other files shows too, such as a route that lost its prefix.
  const stale = claims.filter((it) => isDone && it.status === 'STALE' && (conversation.has(BASELINE) || isHere(it)));
  const section = (
    title: string,
    all: Claim[],
    keyOf: (claim: Claim) => string,
    line: (claim: Claim) => string,
  ): string[] => {
    const claimed = conversation.claim(all.map(keyOf));
    const lines = all.filter((it) => claimed.has(keyOf(it))).map((it) => `- ${line(it)}`);
    const shown = linesWithin(lines, SECTION_TOKENS);
    const rest = lines.length - shown.length;
    return lines.length
      ? [title, ...shown, ...(rest ? [`- and ${rest} more: \`ai-context knowledge list\``] : [])]
      : [];
  };
  const repositoryOfChange = ({ evidence }: Claim): string =>
    checkout.project.repositories.length > 1 ? `In ${brief(evidence.find((it) => it.stale)?.repo ?? '')}: ` : '';
  const lines = [
    ...section(
      'Constraints on this code:',
      claims.filter((it) => it.isConstraint && isHere(it)),
      ({ id }) => `record:${id}`,
      (it) => `${brief(it.text)}${it.status === 'STALE' ? ' (STALE)' : ''}`,
    ),
    ...section(
      'Now STALE after this edit. If one still holds, run `ai-context knowledge confirm ID`; else record what is true now:',
      stale,
      staleKey,
      (it) => `${it.id}: ${brief(it.text)}${it.reason ? ` (${repositoryOfChange(it)}${brief(it.reason)})` : ''}`,
    ),
  ];
  return [...lines, ...unheardPassages(checkout, conversation, files)].join('\n') || undefined;
}

function unheardPassages(
  checkout: InitializedCheckout,
  conversation: Conversation,
  files: readonly { repository: Repository; path: string }[],
): string[] {
  const { index, project } = checkout;
  const indexed = files.flatMap(({ repository, path }) => index.file(fileKey(repository.id, path)) ?? []);
  const firstTime = conversation.claim(indexed.map(({ key }) => passagesKey(key)));
  const targets = indexed
    .filter(({ key }) => firstTime.has(passagesKey(key)))
    .flatMap((file) => targetsInFile(index, file));
  const keyFor = ({ text }: QuotedPassage): string => `record:passage:${hashOf(text)}`;
  const found = passagesAbout(checkout, targets).slice(0, MAX_PASSAGES);
  const claimed = conversation.claim(found.map(keyFor));
  const news = found.filter((it) => claimed.has(keyFor(it)));
  return news.length > 0
    ? ["The team's documents say of this code:", ...renderQuotations(news, project.repositories.length > 1)]
    : [];
}

function brief(text: string): string {
  return escapeMarkdown(shorten(text, MAX_TEXT));
}
