import { inputsOf } from '../../frameworks/shared/shapes/inputs';
import { plainField } from '../../frameworks/shared/shapes/shape';
import { keyOf, type Location } from '../../model/ids';
import type { Entry } from '../../model/surface';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import { likelyClientsOf, tracerOfHandler } from '../requests';

export interface RenamedInput {
  old: string;
  now: string;
  /** A request that still has the old name. */
  at: Location;
}

const PART = String.raw`(?:body|query|form|files|args|GET|POST|FILES|json|searchParams|query_params|formData|request\.data)`;
const TAKEN = new RegExp(String.raw`\b${PART}(?:\.get\w*\(['"]|\[['"]|\??\.(?!\w+\())(\w+)`, 'g');
const DESTRUCTURED = new RegExp(String.raw`\{([^{}]*)\}\s*=\s*(?:await )?\w+\.${PART}\b`, 'g');
const PLAIN_PARAMETER = /[(,]\s*(\w+): (?:Optional\[|Annotated\[)?(?:str|int|float|bool|UUID|UploadFile)\b/g;
/** Multer's, also through NestJS. */
const UPLOADED = /(?:\.(?:single|array)|\bFiles?Interceptor)\(['"](\w+)/g;
/** A request's body and query are mostly put together just above it. */
const LINES_AROUND = { above: 15, below: 12 };

/** An input that a route may do without is renamed with no error: the route just never gets it. */
export function renamedInputs(change: Change, was: Entry, route: Entry): RenamedInput[] {
  const { before, after } = change;
  const clients = likelyClientsOf(after, route);
  if (clients.length === 0) return [];
  const [had, has] = [namesTaken(before, was), namesTaken(after, route)];
  const stillSpelled = quotedWords(after.handlerText(route));
  const lost = [...had].filter((name) => !has.has(name) && !stillSpelled.has(plainField(name)));
  const gained = [...has].filter((name) => !had.has(name));
  const [old, now] = [lost[0], gained[0]];
  if (old === undefined || now === undefined || lost.length > 1 || gained.length > 1) return [];
  return clients.flatMap(({ at }) => {
    const lines = after.read(keyOf(at))?.split('\n') ?? [];
    const sent = lines.slice(Math.max(0, at.line - LINES_AROUND.above), at.line + LINES_AROUND.below).join('\n');
    const spells = (name: string): boolean => new RegExp(String.raw`(?<![.\w])${name}\b`).test(sent);
    return spells(old) && !spells(now) ? { old, now, at } : [];
  });
}

export function namesTaken(state: Inspector, route: Entry): Set<string> {
  const text = state.handlerText(route);
  const tracer = tracerOfHandler(state, route);
  const signature = route.framework === 'fastapi' ? state.index.symbol(route.handler ?? '')?.signature : undefined;
  const found = (source: string, pattern: RegExp): string[] =>
    Array.from(source.matchAll(pattern), ([, it = '']) => it);
  const names = [
    ...found(text, TAKEN),
    ...found(text, /@(?:Query|Body)\(['"](\w+)/g),
    ...found(`${state.lineAt(route)}\n${text}`, UPLOADED),
    ...found(text, DESTRUCTURED).flatMap((list) => found(list, /(?:^|,)\s*(\w+)/g)),
    ...found(signature ?? '', PLAIN_PARAMETER).filter((name) => !route.name.includes(`{${name}`)),
    ...(tracer ? inputsOf(tracer, route.handler, state.callsAt(route)) : []).flatMap((field) => field.names),
  ];
  return new Set(names.filter((name) => /^\w+$/.test(name)));
}

/** The texts in quotes, where an alias would stand. */
function quotedWords(code: string): Set<string> {
  return new Set(Array.from(code.matchAll(/['"](\w+)['"]/g), ([, word = '']) => plainField(word)));
}
