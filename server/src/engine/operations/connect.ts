import { createPatch, OMIT_HEADERS } from 'diff';
import * as z from 'zod';
import { CLIENT_NAMES, type ClientName, clientNamed } from '../../agents/client-names';
import { CLIENTS } from '../../agents/connect/clients';
import {
  applyConnection,
  connectedClients,
  type ConnectionPlan,
  planConnect,
  planDisconnect,
} from '../../agents/connect/connections';
import { chooseProgram, COMMAND, spawnable } from '../../agents/connect/program';
import type { InstructionChange } from '../../agents/instructions';
import { launcherPath, writeLauncher } from '../../agents/launcher';
import { UserError } from '../../model/errors';
import { statIfPresent } from '../../platform/files';
import { isHomeOrAbove } from '../../project/locate';
import { decodeText } from '../../text/decode';
import { codeBlock, escapeMarkdown, inlineCode } from '../../text/markdown';
import { redactSecrets } from '../../text/redact';
import type { Session } from '../session';
import { defineOperation } from '../operation';

export interface ConnectionReport {
  client: ClientName;
  dryRun: boolean;
  /** `path` is from the project's root. Only a dry run has each `diff`. */
  changes: { path: string; action: InstructionChange['action']; diff?: string }[];
  /** Files that were left alone, and why. */
  problems: string[];
  /** What the user must still do. */
  steps: string[];
}

const clientField = z
  .string()
  .min(1)
  .describe(`One of ${CLIENT_NAMES.join(', ')}.`);
const input = z.object({
  client: clientField,
  dryRun: z.boolean().default(false).describe('Show the change, and write nothing.'),
});

export const connect = defineOperation({
  description: "Add the MCP server, the hooks and the skill to an agent's files in this project.",
  input,
  command: { positionals: ['client'], example: 'ai-context connect claude-code --dry-run' },
  writes: true,
  async run(session, { client: name, dryRun }): Promise<ConnectionReport> {
    const [client, root, program] = [clientNamed(name), rootOf(session), chooseProgram()];
    if (program !== COMMAND && !dryRun) writeLauncher();
    const steps = [
      ...((await session.findState()) ? [] : ['Run `ai-context init`: the project is not indexed yet.']),
      ...CLIENTS[client].steps,
      ...(program === COMMAND
        ? []
        : [
            `The files name ${inlineCode(program)}, a path of this machine. Before you commit them, put \`ai-context\` on the PATH and connect again.`,
          ]),
    ];
    return { client, dryRun, ...carryOut(root, planConnect(client, { program, root }), dryRun), steps };
  },
  render: (report) => renderReport(report, 'is connected'),
  failed: ({ problems }) => problems.length > 0,
});

export const disconnect = defineOperation({
  description: "Take the MCP server, the hooks and the skill out of an agent's files in this project.",
  input,
  command: { positionals: ['client'], example: 'ai-context disconnect cursor' },
  writes: true,
  async run(session, { client: name, dryRun }): Promise<ConnectionReport> {
    const [client, root] = [clientNamed(name), rootOf(session)];
    return { client, dryRun, ...carryOut(root, planDisconnect(client, root), dryRun), steps: [] };
  },
  render: (report) => renderReport(report, 'is disconnected'),
  failed: ({ problems }) => problems.length > 0,
});

export const mcpConfig = defineOperation({
  description: "Print the settings that start the MCP server, in an agent's own format.",
  input: z.object({ client: clientField.default('claude-code') }),
  command: { positionals: ['client'], example: 'ai-context mcp-config codex' },
  async run(session, { client: name }) {
    const [client, program] = [clientNamed(name), chooseProgram()];
    // What is printed must start.
    if (program !== COMMAND && !statIfPresent(program)) writeLauncher();
    const [part] = CLIENTS[client].parts;
    return { client, file: part.file, snippet: part.add('', { program, root: session.project.root }) };
  },
  render: ({ snippet }) => snippet,
  plain: true,
});

/** For an editor: the clients to choose from, and how it can start the server itself. */
export const connections = defineOperation({
  description: 'List the agents that can be connected, and those that are.',
  input: z.object({}),
  async run({ project: { root } }) {
    const connected = connectedClients(root);
    return {
      items: CLIENT_NAMES.map((client) => ({
        client,
        title: CLIENTS[client].title,
        connected: connected.includes(client),
        /** Some of its parts are there, or all. */
        hasParts: planDisconnect(client, root).changes.length > 0,
      })),
      server: spawnable(launcherPath(), ['serve', '--root', root]),
    };
  },
  render: ({ items }) => items.map(({ title, connected }) => `- ${title}${connected ? ': connected' : ''}`).join('\n'),
});

/** In the home folder, the same file names are the settings of every project. */
function rootOf({ project: { root } }: Session): string {
  if (!isHomeOrAbove(root)) return root;
  throw new UserError('refused', `${root} is no project.`, "Run it in a project's folder.");
}

function carryOut(root: string, plan: ConnectionPlan, dryRun: boolean): Pick<ConnectionReport, 'changes' | 'problems'> {
  const { changes, problems } = dryRun ? plan : applyConnection(root, plan);
  const textOf = (base64 = ''): string => decodeText(Buffer.from(base64, 'base64')) ?? '';
  const diffOf = ({ name, before, after }: InstructionChange): string =>
    // Neighbouring lines may hold another server's key.
    redactSecrets(
      createPatch(name, textOf(before), textOf(after), '', '', { context: 1, headerOptions: OMIT_HEADERS }),
    );
  return {
    changes: changes.map((change) => ({
      path: change.name,
      action: change.action,
      diff: dryRun ? diffOf(change) : undefined,
    })),
    problems: problems.map(({ message }) => message),
  };
}

function renderReport({ client, dryRun, changes, problems, steps }: ConnectionReport, outcome: string): string {
  const { title } = CLIENTS[client];
  const result = problems.length ? `Some of the files of ${title} could not be changed.` : `${title} ${outcome}.`;
  return [
    dryRun ? `A dry run for ${title}; nothing was written.` : result,
    ...(changes.length || problems.length ? [] : ['No file needs a change.']),
    ...changes.flatMap(({ path, action, diff }) =>
      diff === undefined
        ? [`- ${action}d ${inlineCode(path)}`]
        : ['', `Would ${action} ${inlineCode(path)}:`, codeBlock(diff, 'diff')],
    ),
    ...problems.flatMap((problem) => ['', `Problem: ${escapeMarkdown(problem)}`]),
    ...(steps.length ? ['', 'Left for you to do:', ...steps.map((step) => `- ${step}`)] : []),
  ].join('\n');
}
