import { resolve } from 'node:path';
import * as z from 'zod';
import { memoryFolder } from '../../../memory/corpus';
import { windowOf } from '../../../memory/filters';
import { identifyLog } from '../../../memory/logs/identify';
import { writeMemoryFile } from '../../../memory/memory-file';
import { MEMORY_AGENTS } from '../../../model/memory';
import { realPath } from '../../../platform/files';
import { escapeMarkdown } from '../../../text/markdown';
import { count } from '../../../text/plural';
import { importMemory, type ImportReport, MEMORY_SETTINGS } from './corpus';
import { defineOperation } from '../../operation';
import { windowFields } from './fields';

const importFields = {
  ...windowFields,
  userOnly: z.boolean().default(false).describe('Take only what the user wrote.'),
  fullRescan: z.boolean().default(false).describe('Read every log from its start. Nothing is doubled.'),
  redactSecrets: z.boolean().default(true).describe('Replace secrets before anything is stored.'),
};

function render({
  added,
  messages,
  duplicates,
  brokenLines,
  logsRead,
  logsUnchanged,
  projects,
  problems,
}: ImportReport): string {
  if (logsRead + logsUnchanged + problems.length === 0) return "No agent's log belongs to this project, in that time.";
  const notes = [
    logsUnchanged && `${count(logsUnchanged, 'log')} unchanged`,
    duplicates && `${count(duplicates, 'message')} known already`,
    brokenLines && `${count(brokenLines, 'broken line')} skipped`,
  ].filter(Boolean);
  const done = `Added ${count(added, 'chunk')} (${count(messages, 'message')}) from ${count(logsRead, 'log')}`;
  return [
    `${[added ? done : 'Nothing is new', ...notes].join('; ')}.`,
    ...(projects.length > 1
      ? projects.map((it) => `- ${escapeMarkdown(it.project)}: ${count(it.added, 'chunk')}`)
      : []),
    ...problems.map((problem) => `- ${escapeMarkdown(problem)}`),
  ].join('\n');
}

export const memoryImport = defineOperation({
  description: "Import this project's conversations from the logs of coding agents on this machine.",
  input: z.object({
    agent: z.array(z.enum(MEMORY_AGENTS)).optional().describe('Only the logs of these agents.'),
    allProjects: z.boolean().default(false).describe('Sort every conversation into its own project.'),
    ...importFields,
  }),
  command: { example: 'ai-context memory import --agent codex --since 30d' },
  writes: true,
  run: (session, input, call) => importMemory(session, { ...call, ...input, ...windowOf(input), agents: input.agent }),
  render,
  failed: ({ problems }) => problems.length > 0,
});

export const memoryExtract = defineOperation({
  description: "Import one log into this project's memory, wherever its conversation took place.",
  input: z.object({ file: z.string().min(1).describe('The log; its format is recognized.'), ...importFields }),
  command: { positionals: ['file'], example: 'ai-context memory extract session.jsonl' },
  writes: true,
  run(session, input, call) {
    const log = identifyLog(realPath(resolve(session.folder, input.file)));
    return importMemory(session, { ...call, ...input, ...windowOf(input) }, [log]);
  },
  render,
  failed: ({ problems }) => problems.length > 0,
});

export const memoryAuto = defineOperation({
  description: 'Turn automatic import on or off. It runs before memory is read, and with `refresh`.',
  input: z.object({ turn: z.enum(['on', 'off']).describe('Whether to import automatically.') }),
  command: { positionals: ['turn'], example: 'ai-context memory auto on' },
  writes: true,
  async run(session, { turn }) {
    const settings = { automatic: turn === 'on' };
    writeMemoryFile(memoryFolder(await session.state()), MEMORY_SETTINGS, settings);
    return settings;
  },
  render: ({ automatic }) => `Automatic import is ${automatic ? 'on' : 'off'} for this project.`,
});
