import { McpServer, type StandardSchemaWithJSON, type ToolAnnotations } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { ClientName } from '../../agents/client-names';
import { isConnectedAt } from '../../agents/connect/doubling';
import { Engine } from '../../engine/engine';
import { messageOf, UserError } from '../../model/errors';
import { newOwnerName } from '../../platform/lock-owner';
import { VERSION } from '../../platform/version';
import { answer } from './answer';
import { inputOf, type ToolInput } from './input-schema';
import { type Tool, TOOLS, type ToolSet } from './tools';

const EXIT_GRACE_MS = 1000;
const CLIENT_INFO = 'io.modelcontextprotocol/clientInfo';

/** Some clients show a model these and nothing else until it searches for tools, so they name the tools. */
const WAY_OF_WORKING: [ToolSet, string][] = [
  ['code', 'Begin a task with get_context: one call gives the lines that matter and every use of their names.'],
  [
    'code',
    'For what a text search cannot show: trace_flow (click to route to table), get_blast_radius (all users, across HTTP and queues), list_entries (routes, jobs, guards).',
  ],
  ['code', 'After changing a route, column, job or signature, call review_changes.'],
  ['knowledge', 'Keep what was hard to find with record_knowledge.'],
  ['work', 'After a restart, get_briefing. Only where a task has a declared scope, check_scope before a write.'],
];

const ANNOTATIONS: Record<Tool['effect'], ToolAnnotations> = {
  reads: { readOnlyHint: true },
  adds: { readOnlyHint: false, destructiveHint: false },
  repeats: { readOnlyHint: false, destructiveHint: false, idempotentHint: true },
  changes: { readOnlyHint: false, destructiveHint: true },
};

function instructionsFor(sets: readonly ToolSet[]): string {
  return [
    ...WAY_OF_WORKING.filter(([set]) => sets.includes(set)).map(([, sentence]) => sentence),
    'Answers hold for the files as they are now. "inferred" marks a guess, STALE a claim whose code has changed. The source code wins.',
  ].join(' ');
}

function standardSchema({ validator, json }: ToolInput): StandardSchemaWithJSON<unknown, Record<string, unknown>> {
  const { validate } = validator['~standard'];
  return {
    '~standard': { version: 1, vendor: 'ai-context', validate, jsonSchema: { input: () => json, output: () => json } },
  };
}

function explain(error: unknown, sets: readonly ToolSet[]): string {
  if (error instanceof UserError && error.code === 'not-initialized' && sets.includes('code'))
    return `${error.problem} Call init_or_refresh_graph, or run \`ai-context init\` there.`;
  // A remedy names a command, which a model knows as a tool.
  return messageOf(error).replace(
    /`([a-z-]+)`/g,
    (written, command) =>
      TOOLS.find(({ operation, set }) => operation === command && sets.includes(set))?.name ?? written,
  );
}

/** Serves the project around `folder` on standard input and output, until the client closes them. */
export async function serve(folder: string, wanted: readonly ToolSet[], pluginOf?: ClientName): Promise<void> {
  const engine = await Engine.open(folder, { longLived: true });
  const isQuiet = pluginOf && (isConnectedAt(folder, pluginOf, 'server') || !(await engine.findState()));
  const sets = isQuiet ? [] : wanted;
  const tools = await Promise.all(
    TOOLS.filter(({ set }) => sets.includes(set)).map(async (tool) => ({ tool, input: await inputOf(tool) })),
  );

  const owner = newOwnerName();

  function build(): McpServer {
    const server = new McpServer(
      { name: 'ai-context', version: VERSION },
      { instructions: isQuiet ? undefined : instructionsFor(sets), capabilities: { tools: {} } },
    );
    for (const { tool, input } of tools) {
      const config = {
        description: tool.description,
        inputSchema: standardSchema(input),
        annotations: { ...ANNOTATIONS[tool.effect], openWorldHint: false },
        // Claude Code hides every other tool until the model searches for it.
        ...(tool.name === 'get_context' && { _meta: { 'anthropic/alwaysLoad': true } }),
      };
      server.registerTool(tool.name, config, async (given, { mcpReq }) => {
        const envelope = mcpReq.envelope as Record<string, { name?: string } | undefined> | undefined;
        const agent = (envelope?.[CLIENT_INFO] ?? server.server.getClientVersion())?.name?.trim().slice(0, 60);
        // Text alone: given a structured part too, each client shows its model a different one.
        try {
          return {
            content: [
              { type: 'text', text: await answer(engine, tool, given, agent, { owner, signal: mcpReq.signal }) },
            ],
          };
        } catch (error) {
          return { content: [{ type: 'text', text: explain(error, sets) }], isError: true };
        }
      });
    }
    return server;
  }

  serveStdio(build, { onerror: (error) => process.stderr.write(`${error.message}\n`) });
  // Work in progress must not keep the process alive. Every write is atomic.
  process.stdin.once('end', () => setTimeout(() => process.exit(), EXIT_GRACE_MS).unref());
}
