import * as z from 'zod';
import { hasConsent, modelOf } from '../../../knowledge/providers/consent';
import { chunkTest } from '../../../memory/filters';
import { classify } from '../../../memory/intents/classify';
import { addLabels, readLabels, sentencesIn } from '../../../memory/intents/statements';
import { UserError } from '../../../model/errors';
import { count } from '../../../text/plural';
import { withMemory } from './corpus';
import { defineOperation } from '../../operation';
import { filterFields } from './fields';

const SENTENCES_PER_REQUEST = 100;

export const memoryRefine = defineOperation({
  description: 'Send the newest sentences that the rules left unlabelled to the allowed model provider, to label them.',
  input: z.object({ ...filterFields, limit: z.int().positive().default(300).describe('Send at most this many.') }),
  command: { example: 'ai-context memory refine --since 7d' },
  writes: true,
  async run(session, input, call) {
    if (!hasConsent(await session.state())) {
      throw new UserError(
        'refused',
        'No provider is allowed, and nothing was sent.',
        'See `ai-context analysis allow`.',
      );
    }
    const { labelWithModel } = await import('../../../memory/intents/refine');
    const model = modelOf(session.project);
    return withMemory(session, input, call, async (corpus) => {
      const known = readLabels(corpus);
      const unclear: ReturnType<typeof sentencesIn> = [];
      for (const { path } of corpus.refs().filter(chunkTest(input, session))) {
        const chunk = unclear.length < input.limit ? corpus.read(path) : undefined;
        if (chunk)
          unclear.push(...sentencesIn(chunk).filter(({ id, text, role }) => !known[id] && !classify(text, role)));
      }
      const sent = unclear.slice(0, input.limit);
      let labelled = 0;
      for (let done = 0; done < sent.length; done += SENTENCES_PER_REQUEST) {
        call.onProgress?.({ phase: 'analyze', done, total: sent.length });
        const labels = await labelWithModel(sent.slice(done, done + SENTENCES_PER_REQUEST), model, call.signal);
        await addLabels(corpus, labels);
        labelled += Object.values(labels).filter((type) => type !== 'none').length;
      }
      return { sent: sent.length, labelled };
    });
  },
  render: ({ sent, labelled }) => `Sent ${count(sent, 'sentence')}; the model labelled ${labelled}.`,
});
