import type { IndexedText } from '../changes/indexed-text';
import { CodeGraph } from '../graph/questions/code-graph';
import type { IndexedFile } from '../model/graph';
import type { SurfaceKind } from '../model/node-kinds';
import { bareServers } from './bare-servers';
import { type BlindSpot, merged } from './blind-spot';
import { builtOnlyPackages, unfoundTables } from './empty-maps';
import { gapSpots, partialScreenSpots, routeSpots, unnamedDeclarations } from './gap-spots';
import { settledByCallers } from './generic-code';
import { languageSpots, skippedSpots } from './unread-files';
import { unreadFrameworks } from './unread-frameworks';

/** What a skipped file must spell to hold one of a kind. */
const DECLARES: Partial<Record<SurfaceKind, RegExp>> = {
  route: /\b(get|post|put|patch|delete|route|path)\(\s*['"`]\/|^"?paths"?:/im,
  table: /create\s+table|Table\(|__tablename__|@Entity|\bModel\b|^model /im,
  job: /queue|worker|cron|@\w*\.?(shared_)?task/i,
};

/** Beside linked code, these are the languages of phones and of native modules. */
const SERVES_NOTHING = new Set(['swift', 'dart', 'c', 'cpp', 'lua']);

/** All that the index is known not to see. */
export function allBlindSpots(text: IndexedText): BlindSpot[] {
  const { index } = text;
  const isSettled = settledByCallers(new CodeGraph(index), () => true);
  return merged([
    ...unreadFrameworks(text),
    ...languageSpots(index.files()),
    ...skippedSpots(text),
    ...routeSpots(index),
    ...bareServers(text),
    ...builtOnlyPackages(text),
    ...unfoundTables(index),
    ...partialScreenSpots(index),
    ...(['request', 'schema', 'use', 'declaration'] as const).flatMap((kind) => gapSpots(index, kind)),
    ...(['query', 'send'] as const).flatMap((kind) => gapSpots(index, kind, ({ from }) => !isSettled(from))),
  ]);
}

/** What could be missing from a list of all nodes of these kinds. */
export function blindSpotsOfList(text: IndexedText, kinds: readonly SurfaceKind[]): BlindSpot[] {
  const { index } = text;
  const patterns = kinds.flatMap((kind) => DECLARES[kind] ?? []);
  const mayDeclare = ({ role, language }: IndexedFile): boolean => role === 'source' && !SERVES_NOTHING.has(language);
  return [
    ...unreadFrameworks(text, kinds),
    ...unnamedDeclarations(index, kinds),
    ...builtOnlyPackages(text),
    ...languageSpots(index.files().filter(mayDeclare)),
    ...patterns.flatMap((pattern) => skippedSpots(text, pattern)),
    ...(kinds.includes('route') ? [...routeSpots(index), ...bareServers(text)] : []),
    ...(kinds.includes('screen') ? partialScreenSpots(index) : []),
    ...(kinds.includes('table') ? [...gapSpots(index, 'schema'), ...unfoundTables(index)] : []),
  ];
}
