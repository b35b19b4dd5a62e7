import { CodeGraph } from '../graph/questions/code-graph';
import type { IndexedFile } from '../model/graph';
import { type FileKey, locationOf } from '../model/ids';
import type { Budget, ContextAnswer, ContextFile, PriorArt, SliceLink } from './answer/answer';
import { describeSymbol, symbolsToTouch } from './answer/file-detail';
import { fitBudget } from './answer/fit-budget';
import { fitSource } from './answer/fit-source';
import { usesOfNames } from './answer/name-uses';
import { passagesOf } from './answer/passages';
import { siblingOf } from './answer/sibling';
import { sliceOf } from './answer/slice';
import { fuseFiles, fuseNotes, type RankedFile } from './fuse';
import { readTask, type Task } from './ranking/task';
import { translateTask } from './ranking/translations';
import { scopeTest } from './scopes';
import { findSimilar } from './similar';
import { askSource, type Outcome, TIME_LIMIT_MS } from './sources/ask-source';
import { confidenceOf, type Search, type Source, type Workspace } from './sources/source';
import { hasPlainWords, isStrongMatch } from './strength';

export interface Retrieval {
  task: string;
  limit?: number;
  budget: Budget;
  scopes: string[];
  depth: number;
  withSource: boolean;
  omit: string[];
  extraFolders: string[];
  /** Nobody asked, so only a strong match is described, and only its core: the named files, or else the first few. */
  isProactive?: boolean;
  timeLimitMs?: number;
  signal?: AbortSignal;
}

/** Of a pasted log, the beginning and the end say most. */
const MAX_TASK_LENGTH = 12_000;
/** The best file's score, below which nothing matches. */
const LEAST_SCORE = 0.2;
const UNKNOWN_WORDS_SCORE = 0.4;
const LEAST_NOTE = 0.2;
/** Without a limit, files are listed while they reach this share of the best one's score. */
const CLOSE_TO_BEST = 0.55;
const FILES_PER_TOKEN = 1 / 250;
const USUAL_FILES = 8;
const MAX_NOTES = 8;
const DETAILED_FILES = 3;
const FILES_WITH_SYMBOLS = 20;
const LEADING_FILES = 5;
const PRIOR_ART = { files: 6, listed: 3, leastConfidence: 0.5 };
/** With source, a file that is only named costs little, so more are. */
const WITH_SOURCE = { closeToBest: 0.4, files: 15, shareForAName: 0.6 };
const PROACTIVE_FILES = 6;
const SOURCE_BYTES = 64_000;

/** Asks every source, and makes one answer of what they say. */
export async function retrieve(
  workspace: Workspace,
  sources: readonly Source[],
  retrieval: Retrieval,
): Promise<ContextAnswer> {
  const { limit, budget, scopes, depth, extraFolders, signal, timeLimitMs = TIME_LIMIT_MS } = retrieval;
  const text = clipped(retrieval.task);
  const asWritten = readTask(workspace.index, text);
  const translation = translateTask(workspace, asWritten);
  const task = translation?.task ?? asWritten;
  const search: Search = {
    ...workspace,
    task,
    inScope: scopeTest(workspace, scopes),
    extraFolders,
    leadingFiles: [],
  };
  const question = { task: text, scopes, depth, maxBytes: SOURCE_BYTES, signal, timeLimitMs };
  const ask = (late: boolean): Promise<Outcome[]> =>
    Promise.all(sources.filter((it) => !!it.followsFiles === late).map((it) => askSource(it, search, question)));

  const early = await ask(false);
  const ranked = fuseFiles(search, early);
  const best = ranked[0]?.score ?? 0;
  const isNamed = ranked.some(({ exact }) => exact);
  const hasFiles = isNamed || (task.subjects > 0 && best >= leastScore(task, ranked[0]));
  const closeToBest = retrieval.withSource ? WITH_SOURCE.closeToBest : CLOSE_TO_BEST;
  const close = hasFiles
    ? ranked.filter(({ score, exact }, at) => score >= best * closeToBest || (exact && at < USUAL_FILES))
    : [];
  const leading = retrieval.isProactive && isNamed ? close.filter(({ exact }) => exact) : close;
  search.leadingFiles = leading.slice(0, LEADING_FILES).map(({ file }) => file.key);
  const outcomes = [...early, ...(await ask(true))];
  const allNotes = fuseNotes(search, outcomes).filter(
    ({ confidence }) => confidence >= LEAST_NOTE && (hasFiles || task.subjects > 0),
  );

  const omitted = new Set(retrieval.omit);
  const usual = Math.max(USUAL_FILES, Math.floor((budget.maxTokens ?? 0) * FILES_PER_TOKEN));
  const worthListing = (limit === undefined ? close.slice(0, usual) : hasFiles ? ranked : []).filter(
    ({ file }) => !omitted.has(file.key),
  );
  const notes = allNotes.filter(({ id }) => !omitted.has(id));
  const isStrong = isStrongMatch(task, hasFiles ? ranked : [], allNotes);
  const isCertain = isNamed && !hasPlainWords(task);
  const core = isStrong ? worthListing.filter(({ exact }) => exact || !isCertain).slice(0, PROACTIVE_FILES) : [];
  const listed = retrieval.isProactive ? core : worthListing.slice(0, limit);
  const items = describeFiles(search, listed, retrieval);

  const full: ContextAnswer = {
    strength: isStrong ? 'strong' : hasFiles || allNotes.length ? 'weak' : 'none',
    items,
    uses: retrieval.isProactive ? [] : usesOfNames(search, retrieval.withSource),
    priorArt: hasFiles && depth > 0 && !retrieval.isProactive ? priorArtFor(search, items, omitted) : [],
    notes: notes.slice(0, MAX_NOTES),
    sources: outcomes.map(({ report }) => report),
    ...(workspace.project.repositories.length > 1 && { namesRepositories: true }),
    readAs: translation?.words,
    total: worthListing.length,
    truncated: items.length < worthListing.length || notes.length > MAX_NOTES,
    budget,
    approxTokens: 0,
  };
  if (!retrieval.withSource) return fitBudget(full);
  const passages = listed
    .slice(0, WITH_SOURCE.files)
    .flatMap(({ file, nodes, score }, at) => passagesOf(search, file, nodes, (score / best) ** 3 / Math.sqrt(at + 1)));
  // Who asks for a symbol by its name alone wants that symbol, and not the rest of its file.
  const ofNamed = isCertain ? passages.filter((it) => it.isNamed) : [];
  return fitSource(
    { ...full, hasSource: true },
    ofNamed.length > 0 ? ofNamed : passages,
    isCertain ? WITH_SOURCE.shareForAName : undefined,
  );
}

/** Where most words are unknown to the project, a file that has one of the others is likely to have it by chance. */
function leastScore({ terms }: Task, best: RankedFile | undefined): number {
  const isByWords = terms.some(({ postings }) => postings.some(({ key }) => key === best?.file.key));
  const unknown = terms.filter(({ postings }) => postings.length === 0).length / terms.length;
  return LEAST_SCORE + (isByWords ? UNKNOWN_WORDS_SCORE * unknown : 0);
}

function clipped(task: string): string {
  const half = MAX_TASK_LENGTH / 2;
  return (task.length > MAX_TASK_LENGTH ? `${task.slice(0, half)}\n${task.slice(-half)}` : task).replace(
    /\r\n?/g,
    '\n',
  );
}

function describeFiles(search: Search, files: RankedFile[], { depth, isProactive }: Retrieval): ContextFile[] {
  const graph = new CodeGraph(search.index);
  return files.map(({ file, score, line = 1, nodes, reasons, provenance, stale }, at) => {
    const { key, repo, path } = file;
    const place = { repo, path, line };
    const isDetailed = isProactive ? at === 0 : at < DETAILED_FILES * Math.max(1, depth);
    const hasSymbols = at < (isProactive ? DETAILED_FILES : FILES_WITH_SYMBOLS);
    const sibling =
      isDetailed && !isProactive && depth > 0 && file.role === 'source' ? siblingOf(search.index, file) : undefined;
    const symbols = hasSymbols ? symbolsToTouch(search, place, nodes, isDetailed ? 3 : 1) : [];
    const starts = nodes.length ? nodes : symbols.slice(0, 2).map(({ id }) => id);
    return {
      id: key,
      ...place,
      reasons,
      provenance,
      confidence: Math.min(0.99, Math.round(confidenceOf(score) * 100) / 100),
      stale,
      symbols: symbols.map(describeSymbol),
      slice: [
        ...(isDetailed && depth > 0 && file.role === 'source' ? sliceOf(graph, key, starts, depth) : []),
        ...(sibling ? [siblingLink(sibling)] : []),
      ],
    };
  });
}

function siblingLink({ key, path }: IndexedFile): SliceLink {
  return { kind: 'sibling', name: path, ...locationOf(key, 1), certainty: 'inferred' };
}

function priorArtFor(search: Search, items: ContextFile[], omitted: Set<string>): PriorArt[] {
  const listed = new Set(items.map(({ id }) => id));
  const accepts = (key: FileKey): boolean => !listed.has(key) && !omitted.has(key) && search.inScope(key);
  return findSimilar(search.index, search.task, { files: PRIOR_ART.files, accepts })
    .filter(({ confidence }) => confidence >= PRIOR_ART.leastConfidence)
    .slice(0, PRIOR_ART.listed)
    .filter(({ id }) => !omitted.has(id));
}
