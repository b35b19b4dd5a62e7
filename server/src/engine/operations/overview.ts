import * as z from 'zod';
import { escapeMarkdown } from '../../text/markdown';
import { count } from '../../text/plural';
import { knowledgeOf } from '../session/checkout';
import { defineOperation } from '../operation';
import { renderRepository, status } from './status';

export const overview = defineOperation({
  description: 'Describe the project in brief: repositories, stack, commands, entry points, routes and tables.',
  input: z.object({}),
  command: { example: 'ai-context overview' },
  async run(session, _input, call) {
    const { name, files, routes, tables, repositories, warnings } = await status.run(session, {}, call);
    const { entries, decisions } = await knowledgeOf(session, call);
    const recorded = [...entries, ...decisions].filter(({ origin, applies }) => origin !== 'derived' && applies);
    return {
      name,
      files,
      routes,
      tables,
      repositories,
      warnings,
      // Each repository's report has its stack already.
      facts: entries
        .filter(({ origin, id }) => origin === 'derived' && !id.endsWith('-stack'))
        .map(({ claim }) => claim),
      records: {
        active: recorded.filter((it) => it.status === 'ACTIVE').length,
        stale: recorded.filter((it) => it.status === 'STALE').length,
      },
    };
  },
  render: ({ name, files, routes, tables, repositories, warnings, facts, records }) =>
    [
      `# ${escapeMarkdown(name)}`,
      `${count(files, 'file')}, ${count(routes, 'route')}, ${count(tables, 'table')}. Recorded claims and decisions: ${records.active} active, ${records.stale} stale.`,
      ...warnings.map((warning) => `Warning: ${escapeMarkdown(warning)}`),
      ...repositories.flatMap(renderRepository),
      ...(facts.length ? ['', '## Layout', ...facts.map((fact) => `- ${escapeMarkdown(fact)}`)] : []),
    ].join('\n'),
});
