import * as z from 'zod';
import { NODE_KINDS, SURFACE_KINDS } from '../../model/node-kinds';
import { defineOperation } from '../operation';

export const kinds = defineOperation({
  description: 'The kinds of entry and resource, each with its role, title and icon.',
  input: z.object({}),
  run: () => Promise.resolve({ items: SURFACE_KINDS.map((kind) => ({ kind, ...NODE_KINDS[kind] })) }),
  render: ({ items }) => items.map(({ kind, role }) => `- ${kind}: ${role}`).join('\n'),
});
