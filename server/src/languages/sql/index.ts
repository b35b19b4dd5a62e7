import type { Language } from '../language';

export const sql: Language = {
  name: 'sql',
  title: 'SQL',
  extensions: ['sql'],
  loadParser: async () => (await import('./parser')).loadParser(),
  isSchema: true,
};
