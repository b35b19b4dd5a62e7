import { EDGE_KINDS } from '../../model/edge-kinds';
import { MODULE_SYMBOL } from '../../model/ids';
import { traitsOf } from '../../model/node-kinds';
import type { Chain, Step } from './trace';

const SHAPES = { code: ['[', ']'], entry: ['([', '])'], resource: ['[(', ')]'], setting: ['{{', '}}'] };

/** The chains as one Mermaid flowchart. Writes are drawn thick. */
export function toMermaid(chains: readonly Chain[]): string {
  const names = new Map<string, string>();
  const nodes: string[] = [];
  const nameOf = ({ id, kind, label, path }: Step): string => {
    if (!names.has(id)) {
      names.set(id, `n${names.size}`);
      // As entities, no character of a name can end the label or be read as markup.
      const text = (label === MODULE_SYMBOL ? path : label).replace(
        /[^\p{L}\p{N} ./_-]/gu,
        (it) => `#${it.codePointAt(0)};`,
      );
      const [opening, closing] = SHAPES[traitsOf(kind)?.role ?? 'code'];
      nodes.push(`  ${names.get(id)}${opening}"${text}"${closing}`);
    }
    return names.get(id) as string;
  };
  const links = new Set<string>();
  for (const { steps } of chains) {
    steps.slice(1).forEach((to, at) => {
      const from = steps[at] as Step;
      const via = from.next?.via;
      const flow = via && EDGE_KINDS[via].flow;
      const label = flow === 'runs' || flow === 'enters' ? '' : `|${via}|`;
      const arrow = (flow === 'write' ? '==>' : '-->') + label;
      links.add(`  ${nameOf(from)} ${arrow} ${nameOf(to)}`);
    });
  }
  return ['flowchart LR', ...nodes, ...links].join('\n');
}
