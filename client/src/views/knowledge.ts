import type { OutputOf } from '../../../server/src/hosts/lsp/protocol';
import type { Context } from '../context';
import { count } from '../text';
import { decisionNodes } from './decisions';
import { filters, passes } from './filters';
import { memoryNodes } from './memory';
import { evidenceNodes, recordNode, WARNING } from './records';
import { section, type TreeNode, type View } from './tree';

type Entry = OutputOf<'knowledge.list'>['items'][number];

function entryNode(context: Context, entry: Entry): TreeNode {
  const { claim, category, origin, evidence } = entry;
  const description = origin === 'model' || origin === 'agent' ? `${category}, ${origin}` : category;
  return {
    ...recordNode(entry, claim, description, category === 'constraints' ? 'shield' : 'verified'),
    children: evidence.length > 1 ? () => evidenceNodes(context, entry) : undefined,
  };
}

async function suggestionNodes({ server }: Context): Promise<TreeNode[]> {
  const { items } = await server.run('knowledge.suggest', {});
  const rows = items.map(({ id, claim, source, place, evidence }) => ({
    label: claim,
    key: id,
    description: source,
    tooltip: `${claim}\nFrom ${source}, on ${evidence.join(', ')}`,
    icon: 'lightbulb',
    place,
    contextValue: 'suggestion',
  }));
  return rows.length > 0 ? rows : [{ label: 'None found in documents, comments, history or conversations' }];
}

export const knowledgeView: View = {
  id: 'aiContext.knowledge',
  async roots(context) {
    const [{ items, problems }, decisions] = await Promise.all([
      context.server.run('knowledge.list', {}),
      decisionNodes(context),
    ]);
    const shown = items.filter(({ claim, evidence }) =>
      passes(filters.knowledge, [claim, ...evidence.map(({ path }) => path)].join(' ')),
    );
    const nodes = (test: (entry: Entry) => boolean): TreeNode[] =>
      shown.filter(test).map((entry) => entryNode(context, entry));
    const doctor = { title: 'Doctor', command: 'aiContext.doctor' };
    const claims = [
      ...nodes(({ status }) => status === 'STALE'),
      ...nodes(({ status, origin }) => status === 'ACTIVE' && origin !== 'derived'),
    ];
    const archive = section(
      'Retired or superseded',
      'archive',
      nodes(({ status }) => status !== 'ACTIVE' && status !== 'STALE'),
    );
    const recorded = [...claims, ...section('Decisions', 'law', decisions, { expanded: true })];
    if (filters.knowledge) return [...recorded, ...archive];
    const first = { title: 'Record', command: 'aiContext.addKnowledge' };
    return [
      ...(problems.length > 0
        ? [{ label: `${count(problems.length, 'record')} cannot be read`, ...WARNING, command: doctor }]
        : []),
      ...(recorded.length > 0
        ? recorded
        : [
            {
              label: 'Record a claim…',
              description: 'and be warned when an edit makes it untrue',
              icon: 'add',
              command: first,
            },
          ]),
      { label: 'Suggestions', icon: 'lightbulb', children: () => suggestionNodes(context) },
      { label: 'Memory', icon: 'history', children: () => memoryNodes(context) },
      ...section(
        'Derived from the code',
        'sparkle',
        nodes(({ status, origin }) => status === 'ACTIVE' && origin === 'derived'),
      ),
      ...archive,
    ];
  },
  description: () => filters.knowledge,
  badge: ({ server: { state } }) =>
    state.staleCount > 0 ? { value: state.staleCount, tooltip: count(state.staleCount, 'stale claim') } : undefined,
};
