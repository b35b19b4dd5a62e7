import * as z from 'zod';
import { practiceOn, TOPIC_NAMES, topicsOf } from '../../knowledge/practices';
import { escapeMarkdown } from '../../text/markdown';
import { knowledgeOf } from '../session/checkout';
import { defineOperation } from '../operation';

const MAX_TOPICS = 2;

export const practices = defineOperation({
  description: "Give the project's own conventions and constraints, then short guidance on a topic.",
  input: z.object({
    topic: z
      .string()
      .optional()
      .describe(`One of ${TOPIC_NAMES.join(', ')}; or a question.`),
  }),
  command: { positionals: ['topic'], example: 'ai-context practices auth' },
  async run(session, { topic = '' }, call) {
    const { project } = session;
    const topics = topicsOf(topic).slice(0, MAX_TOPICS);
    const entries = (await session.findState()) ? (await knowledgeOf(session, call)).entries : [];
    const constraints = entries
      .filter((it) => it.category === 'constraints' && it.applies && (it.status === 'ACTIVE' || it.status === 'STALE'))
      .filter(({ claim }) => topicsOf(claim).some((it) => topics.includes(it)))
      .map(({ id, claim, status }) => ({ id, claim, stale: status === 'STALE' }));
    return {
      conventions: project.config.conventions,
      constraints,
      items: topics.map((it) => practiceOn(project, it)),
      topics: TOPIC_NAMES,
    };
  },
  render({ conventions, constraints, items, topics }) {
    const own = [
      ...conventions.map(escapeMarkdown),
      ...constraints.map(({ claim, stale }) => escapeMarkdown(claim) + (stale ? ' (stale)' : '')),
    ];
    return [
      ...(own.length ? [['# This project, which comes first', ...own.map((line) => `- ${line}`)].join('\n')] : []),
      ...items.map(({ text }) => text.trim()),
      ...(items.length ? [] : [`Ask about one of: ${topics.join(', ')}.`]),
    ].join('\n\n');
  },
});
