import type { NestModule } from '../../frameworks/nest/findings';
import { findingsOf } from '../../frameworks/shared/assembly-input';
import { keyOf, symbolId } from '../../model/ids';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from './lost-imports';
import { doubtOfProviding } from './lost-providers';

const HANDLES = /^[ \t]*@(?:Command|Query)Handler\(\s*(\w+)[^)]*\)[^]*?\bclass (\w+)/gm;

/** Nest's bus throws on a command or a query for which no module provides a handler. */
export function lostBusHandlers(change: Change): LostUse[] {
  const { before, after, comparison } = change;
  const isWiring = (text = ''): boolean => /@(CommandHandler|QueryHandler|Module)\(|Handlers\b/.test(text);
  if (!comparison.files.some((file) => isWiring(before.read(keyOf(file))))) return [];
  const handled = handledMessages(after);
  const lost = [...handledMessages(before)].filter((message) => !handled.has(message));
  return lost.flatMap((message) =>
    after.sourceLinesWith(message, new RegExp(String.raw`\bnew ${message}\(`)).map((at) => ({
      subject: message,
      problem: `${message} is still sent, but no module provides a handler of it any more.`,
      remedy: 'Mark its handler with the decorator, and list that among the providers of a module.',
      at,
      doubt: doubtOfProviding(change),
    })),
  );
}

function handledMessages(state: Inspector): Set<string> {
  const files = state.filesWith('cqrs').filter(({ role }) => role === 'source');
  const modules = files.length > 0 ? findingsOf<NestModule>(state.assemblyInput, 'nest-module') : [];
  const provided = new Set(modules.flatMap(({ providers }) => providers));
  const messages = files.flatMap(({ key }) =>
    Array.from(state.read(key)?.matchAll(HANDLES) ?? [])
      .filter(([, , handler = '']) => provided.has(symbolId(key, handler)))
      .map(([, message = '']) => message),
  );
  return new Set(messages);
}
