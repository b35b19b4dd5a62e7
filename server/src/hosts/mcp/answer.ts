import type { Engine } from '../../engine/engine';
import { loadOperation } from '../../engine/operations';
import type { CallOptions } from '../../model/progress';
import { estimateTokens, linesWithin } from '../../text/tokens';
import type { Tool } from './tools';

const USUAL_TOKENS = 3000;
/** Clients cut or refuse replies of much more. */
const MOST_TOKENS = 8000;
const CLOSING_TOKENS = 40;

/** Runs a tool, and gives its text within the budget. `agent` is the client's name, for the records that keep one. */
export async function answer(
  engine: Engine,
  tool: Tool,
  given: Record<string, unknown>,
  agent: string | undefined,
  call: CallOptions,
): Promise<string> {
  const name = (await tool.instead?.(engine)) ?? tool.operation;
  const operation = await loadOperation(name);
  const input: Record<string, unknown> = { ...tool.preset, ...given };
  if (agent && 'agent' in operation.input.shape && tool.effect !== 'reads') input.agent = agent;
  const asked = typeof input.maxTokens === 'number' ? Math.min(input.maxTokens, MOST_TOKENS) : undefined;
  if (asked) input.maxTokens = asked;
  const budget = asked ?? (given.limit ? MOST_TOKENS : (tool.tokens ?? USUAL_TOKENS));

  for (;;) {
    const text = operation.render((await engine.run(name, input as never, call)) as object);
    const tokens = estimateTokens(text);
    if (tokens <= budget) return text;
    // A shorter page keeps the total and the closing notes, which a cut would lose.
    if (tool.effect !== 'reads' || typeof input.limit !== 'number' || input.limit === 1) return cut(text, budget);
    input.limit = Math.max(1, Math.floor(Math.min(input.limit, 1000) * Math.min(0.7, budget / tokens)));
  }
}

function cut(text: string, budget: number): string {
  const lines = text.split('\n');
  const kept = linesWithin(lines, budget - CLOSING_TOKENS);
  return [
    ...kept,
    '',
    `Showing ${kept.length} of ${lines.length} lines. Ask about a narrower target for the rest.`,
  ].join('\n');
}
