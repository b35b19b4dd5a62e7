import * as z from 'zod';
import { blindSpotsOfFlow } from '../../coverage/flow-spots';
import { completenessOf } from '../../coverage/blind-spot';
import { withNested } from '../../graph/questions/containment';
import { toMermaid } from '../../graph/questions/mermaid';
import { type Chain, tracedPaths, traceFlow } from '../../graph/questions/trace';
import { spellingOf, traitsOf } from '../../model/node-kinds';
import { codeBlock, inlineCode } from '../../text/markdown';
import { defineOperation } from '../operation';
import { renderBlindSpots } from './answers/blind-spots';
import { pageNote, pageOf, pagingFields, placeWriter } from './answers/lists';
import { askAbout, targetField, unresolvedAbout } from './answers/targets';
import { displayName } from './answers/uses';

export const trace = defineOperation({
  description: 'Trace the flow through a target: component, request, route, handler, job, table.',
  input: z.object({
    target: targetField,
    access: z.enum(['read', 'write']).optional().describe('Only reads, or only writes.'),
    mermaid: z.boolean().default(false).describe('Draw it as a Mermaid flowchart.'),
    ...pagingFields,
  }),
  command: { positionals: ['target'], example: 'ai-context trace table:orders --access write' },
  async run(session, { target, access, mermaid, ...paging }, call) {
    const { graph, text, nodes, name } = await askAbout(session, target, call);
    const targets = withNested(graph, nodes);
    const paths = tracedPaths(graph);
    const flow = traceFlow(graph, targets, paths);
    const page = pageOf(
      flow.items.filter((chain) => access === undefined || chain.access === access),
      paging,
    );
    const withoutTable = access ? [] : flow.withoutTable;
    const chains = [...page.items, ...withoutTable];
    const onTheWay = chains.flatMap(({ steps }) =>
      steps.filter((_, at) => traitsOf(steps[at - 1]?.kind)?.role !== 'entry').map(({ id }) => id),
    );
    const unresolved = unresolvedAbout(graph, [...new Set([...nodes, ...onTheWay])]);
    const completeness = completenessOf(blindSpotsOfFlow(text, graph, paths, targets));
    return {
      target: name,
      ...page,
      withoutTable,
      mermaid: mermaid ? toMermaid(chains) : undefined,
      unresolved,
      ...completeness,
    };
  },
  render(answer) {
    if (answer.mermaid)
      return [codeBlock(answer.mermaid, 'mermaid'), ...pageNote(answer), ...renderBlindSpots(answer)].join('\n');
    const place = placeWriter([...answer.items, ...answer.withoutTable].flatMap(({ steps }) => steps));
    const chain = ({ steps, certainty }: Chain): string =>
      steps
        .map((step, at) => {
          const name =
            step.kind === 'symbol'
              ? displayName(step.label)
              : inlineCode(spellingOf({ kind: step.kind, name: step.name }));
          return `${at ? '  → ' : '- '}${name} ${place(step.kind === 'symbol' ? (step.next ?? step) : step)}${at === 0 && certainty === 'inferred' ? ' (inferred)' : ''}`;
        })
        .join('\n');
    const section = (title: string, chains: Chain[]): string[] =>
      chains.length ? ['', `${title}:`, ...chains.map(chain)] : [];
    return [
      answer.total + answer.withoutTable.length
        ? `Flow through ${inlineCode(answer.target)}.`
        : `No known flow from an entry or to a table passes through ${inlineCode(answer.target)}.`,
      ...section(
        'Writes',
        answer.items.filter(({ access }) => access === 'write'),
      ),
      ...section(
        'Reads',
        answer.items.filter(({ access }) => access === 'read'),
      ),
      ...section('Reaching no table', answer.withoutTable),
      ...pageNote(answer),
      ...renderBlindSpots(answer),
    ].join('\n');
  },
});
