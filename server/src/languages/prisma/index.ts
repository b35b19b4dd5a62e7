import type { Language } from '../language';

export const prisma: Language = {
  name: 'prisma',
  title: 'Prisma',
  extensions: ['prisma'],
  loadParser: async () => (await import('./parser')).loadParser(),
  isSchema: true,
};
