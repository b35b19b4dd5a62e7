import * as z from 'zod';
import { messageOf, UserError } from '../../model/errors';
import { embed, isLoopback } from '../../retrieval/embeddings/client';
import { availableSources, STANDARD_SOURCES } from '../../retrieval/sources';
import { embedFiles } from '../../retrieval/sources/embeddings';
import type { SourceInfo, Source } from '../../retrieval/sources/source';
import { problemWith } from '../../retrieval/user/allowed';
import { changeSettings, readSettings } from '../../retrieval/user/settings';
import { escapeMarkdown, inlineCode } from '../../text/markdown';
import { count } from '../../text/plural';
import { checkoutOf } from '../session/checkout';
import { defineOperation } from '../operation';

/** A server may load its model on the first request. */
const FIRST_ANSWER_MS = 120_000;

export interface ListedFramework extends SourceInfo {
  origin: Source['origin'];
  /** A user's own: its path or git URL. */
  location?: string;
  /** Why it will not run. */
  problem?: string;
}

export const frameworks = defineOperation({
  description: 'List the context frameworks: the sources that a query asks.',
  input: z.object({}),
  command: { example: 'ai-context frameworks --json' },
  async run(session): Promise<{ items: ListedFramework[] }> {
    const state = await session.findState();
    const allowed = state ? readSettings(state).allowed : [];
    const items = availableSources(session.project, state).map(
      ({ name, version, description, capabilities, origin }) => {
        const own = allowed.find((it) => it.name === name);
        return {
          name,
          version,
          description,
          capabilities,
          origin,
          location: own?.location,
          problem: own && problemWith(own),
        };
      },
    );
    return { items };
  },
  render: ({ items }) =>
    items
      .map(({ name, version, description, capabilities, location, problem }) => {
        const from = location ? ` From ${inlineCode(location)}.` : '';
        const text = `${version} (${capabilities.join(', ')}): ${description}`;
        return `- ${inlineCode(name)} ${escapeMarkdown(text)}${from}${problem ? ` ${escapeMarkdown(problem)}` : ''}`;
      })
      .join('\n'),
});

export const frameworksAllow = defineOperation({
  description: 'Allow a context framework of your own for this project. Its code runs with your rights: read it first.',
  input: z.object({
    location: z
      .string()
      .trim()
      .min(1)
      .describe('A JavaScript file, a folder, or a git URL with an optional #branch or #tag.'),
  }),
  command: { positionals: ['location'], example: 'ai-context frameworks allow ./tools/tickets.mjs' },
  writes: true,
  async run(session, input): Promise<ListedFramework> {
    const { allowFramework } = await import('../../retrieval/user/install');
    const allowed = await allowFramework(await session.state(), input.location, session.folder);
    const { name, version, description, capabilities, location } = allowed;
    return { name, version, description, capabilities, origin: 'user', location };
  },
  render: ({ name, version }) =>
    `Allowed ${inlineCode(name)} ${escapeMarkdown(version)}. Queries ask it from now on, until its code changes.`,
});

export const frameworksRemove = defineOperation({
  description: 'Stop using a framework that you allowed, or embeddings.',
  input: z.object({ name: z.string().min(1).describe('Its name, as `frameworks` lists it.') }),
  command: { positionals: ['name'], example: 'ai-context frameworks remove embeddings' },
  writes: true,
  async run(session, { name }) {
    const state = await session.state();
    const { allowed, embeddings } = readSettings(state);
    if (name === 'embeddings' && embeddings) await changeSettings(state, (it) => ({ allowed: it.allowed }));
    else if (allowed.some((it) => it.name === name)) {
      await (await import('../../retrieval/user/install')).removeFramework(state, name);
    } else {
      const isStandard = STANDARD_SOURCES.some((it) => it.name === name);
      const remedy = isStandard
        ? 'Pick the others with --context-framework.'
        : 'Run `ai-context frameworks` for the list.';
      throw new UserError('not-found', `${name} is not a framework that you turned on.`, remedy);
    }
    return { name };
  },
  render: ({ name }) => `Queries no longer ask ${inlineCode(name)}.`,
});

export const frameworksEmbed = defineOperation({
  description: 'Turn on embeddings from a local server, and embed the files that are not yet.',
  input: z.object({
    url: z.string().optional().describe('The base of an OpenAI-style API. It is remembered.'),
    model: z.string().min(1).optional().describe('A model that the server has. It is remembered.'),
    remote: z.boolean().default(false).describe('Accept a server on another machine, which is then sent your code.'),
  }),
  command: { example: 'ai-context frameworks embed --url http://localhost:11434/v1 --model nomic-embed-text' },
  writes: true,
  async run(session, input, call) {
    const checkout = await checkoutOf(session, call);
    const known = readSettings(checkout.state).embeddings;
    const [url, model] = [input.url ?? known?.url, input.model ?? known?.model];
    if (!url || !model) throw new UserError('usage', 'No embeddings server is set.', 'Give --url and --model.');
    if (input.url) checkUrl(input.url, input.remote);
    const server = { url, model };
    try {
      const signal = AbortSignal.any([AbortSignal.timeout(FIRST_ANSWER_MS), ...(call.signal ? [call.signal] : [])]);
      const [sample = []] = await embed(server, ['Are you there?'], signal);
      await changeSettings(checkout.state, (settings) => ({ ...settings, embeddings: server }));
      const { total } = await embedFiles(checkout, server, { ...call, dimensions: sample.length });
      return { ...server, files: total };
    } catch (error) {
      if (error instanceof UserError || call.signal?.aborted) throw error;
      throw new UserError(
        'state',
        messageOf(error),
        'Check that the server runs and has that model, then run this again.',
      );
    }
  },
  render: ({ files, model }) =>
    `${count(files, 'file')} embedded with ${inlineCode(model)}. Queries use them from now on.`,
});

function checkUrl(text: string, mayBeRemote: boolean): void {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new UserError('usage', '--url is not a plain http URL.', 'Give one such as http://localhost:11434/v1.');
  }
  if (!mayBeRemote && !isLoopback(url)) {
    throw new UserError(
      'refused',
      `${url.host} is not this machine, and would be sent your code.`,
      'Add --remote if you mean that.',
    );
  }
}
