import * as z from 'zod';
import { checkDocuments } from '../../knowledge/documents/check-documents';
import { defineOperation } from '../operation';
import { renderProblems } from './answers/problems';

export const documentsField = z
  .array(z.string())
  .default([])
  .describe('Also check the Markdown files that match these patterns, in gitignore syntax.');

export const documents = defineOperation({
  description: 'Find references in instruction files to paths, symbols, routes, tables and scripts that are gone.',
  input: z.object({ documents: documentsField }),
  run: async (session, input, call) =>
    checkDocuments(session.project, await session.index(call), input.documents, call),
  render: (report) => renderProblems(report),
});
