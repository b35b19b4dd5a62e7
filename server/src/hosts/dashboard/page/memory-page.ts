import { memoryBrowser } from './memory-browser';
import { run } from './transport';

const MOST_CHARACTERS = 200_000;

export const memoryPage = memoryBrowser({
  chunks: ({ text, ...query }) => (text ? run('memory.search', { ...query, text }) : run('memory.steer', query)),
  statements: (query) => run('memory.intents', query),
  read: (id) => run('memory.read', { id, maxChars: MOST_CHARACTERS }),
  hint: 'Nothing was found. `ai-context memory import` brings conversations in.',
});
