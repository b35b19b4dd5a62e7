import * as vscode from 'vscode';
import { subjectOf } from '../commands/target';
import type { Context } from '../context';

const LIMIT = 20;

type Input = { task: string; target: string };
type ModelTool = (context: Context, input: Input, token: vscode.CancellationToken) => Promise<string>;

function about(operation: 'show' | 'impact' | 'trace' | 'knowledge.list'): ModelTool {
  return async ({ server }, { target }, token) =>
    (await server.render(operation, { target, limit: LIMIT }, { token })).markdown;
}

/** As in `package.json`, where all but the first are offered only in an editor without MCP. */
const MODEL_TOOLS: Record<string, ModelTool> = {
  async cursorContext(context, input, token) {
    const { target } = await subjectOf(context, undefined);
    const answers = [about('show'), about('knowledge.list')].map((tool) => tool(context, { ...input, target }, token));
    return (await Promise.all(answers)).join('\n\n');
  },
  taskContext: async ({ server }, { task }, token) => (await server.render('query', { task }, { token })).markdown,
  nodeContext: about('show'),
  blastRadius: about('impact'),
  traceFlow: about('trace'),
};

export function registerModelTools(context: Context): vscode.Disposable[] {
  if (typeof vscode.lm?.registerTool !== 'function') return [];
  return Object.entries(MODEL_TOOLS).map(([name, tool]) =>
    vscode.lm.registerTool<Input>(`aiContext_${name}`, {
      invoke: async ({ input }, token) =>
        new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(await tool(context, input, token))]),
    }),
  );
}
