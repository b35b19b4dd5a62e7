import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import * as z from 'zod';
import { chunkTest } from '../../../memory/filters';
import { statementsOf } from '../../../memory/intents/statements';
import { checkLinks } from '../../../memory/links';
import { rankByKeywords } from '../../../memory/search';
import { UserError } from '../../../model/errors';
import type { MemoryBundle } from '../../../model/memory';
import { bundlePath, mediaPath } from '../../../platform/assets';
import { writeFileAtomic } from '../../../platform/atomic-file';
import { readTextIfPresent, statIfPresent } from '../../../platform/files';
import { STATE_FORMAT } from '../../../platform/state-format';
import { inlineCode } from '../../../text/markdown';
import { count } from '../../../text/plural';
import { redactSecrets } from '../../../text/redact';
import { withMemory } from './corpus';
import { defineOperation } from '../../operation';
import { filterFields } from './fields';

const MOST_CHUNKS = 10_000;
const MARK = '<meta name="generator" content="AI Context Engine memory report">';

export const memoryReport = defineOperation({
  description: 'Write a slice of memory as one HTML file that needs no server.',
  input: z.object({
    output: z.string().min(1).default('memory-report.html').describe('The file to write.'),
    text: z.string().trim().min(1).optional().describe('Only chunks with these words.'),
    ...filterFields,
  }),
  command: { positionals: ['output'], example: 'ai-context memory report week.html --since 7d' },
  writes: true,
  run: (session, input, call) =>
    withMemory(session, input, call, async (corpus, index) => {
      const path = resolve(session.folder, input.output);
      if (statIfPresent(path) && !readTextIfPresent(path)?.includes(MARK)) {
        throw new UserError('refused', `${path} exists, and is not a report.`, 'Name another file.');
      }
      const matches = input.text && new Set(rankByKeywords(corpus, input.text).map(({ id }) => id));
      const refs = corpus
        .refs()
        .filter(chunkTest(input, session))
        .filter(({ id }) => !matches || matches.has(id));
      if (refs.length > MOST_CHUNKS) {
        throw new UserError(
          'limit',
          `A report holds at most ${count(MOST_CHUNKS, 'chunk')}.`,
          'Narrow it, for example with --since.',
        );
      }
      const current = await index();
      const chunks = refs.map((ref) => {
        const { messages = [], code = [] } = corpus.read(ref.path) ?? {};
        return { ...ref, messages, ...checkLinks(current, code) };
      });
      const ids = new Set(refs.map(({ id }) => id));
      const statements = (await statementsOf(corpus)).filter(({ chunk }) => ids.has(chunk));
      writeFileAtomic(path, pageOf({ formatVersion: STATE_FORMAT, chunks, statements }));
      return { path, chunks: chunks.length, statements: statements.length };
    }),
  render: ({ path, chunks, statements }) =>
    `Wrote ${count(chunks, 'chunk')} and ${count(statements, 'statement')} to ${inlineCode(path)}.`,
});

function pageOf(bundle: MemoryBundle): string {
  const [style, script] = [mediaPath('dashboard.css'), bundlePath('memory-report.js')].map((file) =>
    readFileSync(file, 'utf8').replaceAll('\r\n', '\n'),
  );
  const allow = (text = ''): string => `'sha256-${hash('sha256', text, 'base64')}'`;
  // A report is made to be passed on, so it is redacted even where the corpus is not.
  const data = JSON.stringify(bundle, (_, value: unknown) =>
    typeof value === 'string' ? redactSecrets(value) : value,
  );
  return `<!doctype html>
<html lang="en">
<head><meta charset="utf-8">${MARK}<meta name="viewport" content="width=device-width">
<meta http-equiv="content-security-policy" content="default-src 'none'; style-src ${allow(style)}; script-src ${allow(script)}">
<title>Memory report</title><style>${style}</style></head>
<body><script id="bundle" type="application/json">${data.replaceAll('<', '\\u003c')}</script>
<script>${script}</script></body>
</html>
`;
}
