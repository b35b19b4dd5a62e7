import type { Place } from '../locations';
import { count } from '../text';
import type { ChatCommand, Reply } from './reply';

const MAX_ITEMS = 100;

/** These lists are facts, so no model rewrites them. */
function list(reply: Reply, noun: string, prompt: string, all: { text: string; place?: Place }[]): void {
  const words = prompt.toLowerCase().split(/\s+/).filter(Boolean);
  const items = all.filter(({ text }) => words.every((word) => text.toLowerCase().includes(word)));
  const narrowed = words.length > 0 ? ` of ${all.length} with those words` : '';
  reply.markdown(`${count(items.length, noun)}${narrowed}.\n`);
  for (const { text, place } of items.slice(0, MAX_ITEMS)) reply.item(text, place);
  if (items.length > MAX_ITEMS) reply.markdown(`\n\nThese are the first ${MAX_ITEMS}. Add words to narrow the list.`);
}

export const listRoutes: ChatCommand = async ({ server, request, reply, token }) => {
  const { items } = await server.run('routes', {}, { token });
  list(
    reply,
    'route',
    request.prompt,
    items.map((route) => ({ text: `${route.method} ${route.pattern}`, place: route })),
  );
};

export const listTables: ChatCommand = async ({ server, request, reply, token }) => {
  const { items } = await server.run('tables', {}, { token });
  const rows = items.map((table) => ({
    text: `${table.name} (${table.columns.map(({ name }) => name).join(', ')})`,
    place: table,
  }));
  list(reply, 'table', request.prompt, rows);
};

export const listStale: ChatCommand = async ({ server, request, reply, token }) => {
  const { items } = await server.run('knowledge.list', { status: 'STALE' }, { token });
  list(
    reply,
    'stale claim',
    request.prompt,
    items.map(({ claim, evidence }) => ({ text: claim, place: evidence.find(({ stale }) => stale) ?? evidence[0] })),
  );
};
