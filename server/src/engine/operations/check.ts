import { isAbsolute } from 'node:path';
import * as z from 'zod';
import { currentKnowledge } from '../../knowledge/current';
import { checkDocuments } from '../../knowledge/documents/check-documents';
import { withMovedRootsJoined } from '../../knowledge/documents/moved-roots';
import type { Knowledge } from '../../model/knowledge';
import type { Project } from '../../model/project';
import { repositoryOf } from '../../project/exclusions';
import { defineOperation } from '../operation';
import { withIndex } from '../session/scratch-index';
import { CHECK_RULES, type Problem, renderProblems } from './answers/problems';
import { toSarif } from './answers/sarif';
import { documentsField } from './documents';

export const check = defineOperation({
  description: 'Report stale knowledge and dead references in instruction files, for CI. It needs no init.',
  input: z.object({
    documents: documentsField,
    format: z.enum(['text', 'json', 'sarif']).default('text').describe('How to print the findings.'),
    sarif: z.boolean().default(false).describe('Short for --format sarif.'),
  }),
  command: { example: 'ai-context check --format sarif > findings.sarif' },
  run: (session, input, call) =>
    withIndex(session, call, async (index, state) => {
      const { project } = session;
      const { items: dead, ...report } = await checkDocuments(project, index, input.documents, call);
      const knowledge = await currentKnowledge({ project, index, state });
      const items: Problem[] = [
        ...staleRecords(project, knowledge),
        ...withMovedRootsJoined(dead).map((it) => ({ rule: 'dead-reference' as const, ...it })),
      ];
      const format = input.sarif ? 'sarif' : input.format;
      return { items, ...report, format, sarif: format === 'sarif' ? toSarif(project, items, CHECK_RULES) : undefined };
    }),
  render: (report) => renderProblems(report),
  verbatim: ({ format, sarif, ...report }) =>
    format === 'text' ? undefined : JSON.stringify(sarif ?? report, undefined, 2),
  failed: ({ items }) => items.length > 0,
});

function staleRecords(project: Project, { entries, decisions, problems }: Knowledge): Problem[] {
  const records = [
    ...entries.map((it) => ({ ...it, text: it.claim })),
    ...decisions.map((it) => ({ ...it, text: it.title })),
  ];
  const stale = records.flatMap(({ id, text, status, applies, reason, evidence }): Problem[] => {
    const place = evidence.find((it) => it.stale) ?? evidence[0];
    if (status !== 'STALE' || !applies || !place) return [];
    return [
      {
        rule: 'stale-knowledge',
        repo: place.repo,
        path: place.path,
        line: place.line,
        message: `Stale: "${text}" ${reason ?? ''}`.trim(),
        id,
      },
    ];
  });
  const unreadable = problems.map(({ path, message }): Problem => {
    const found = isAbsolute(path) ? repositoryOf(project, path) : undefined;
    return {
      rule: 'unreadable-record',
      repo: found?.repository.id ?? project.repositories[0]?.id ?? '',
      path: found?.path ?? path,
      line: 1,
      message: found ? message.replace(path, () => found.path) : message,
    };
  });
  return [...stale, ...unreadable];
}
