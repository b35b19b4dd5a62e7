import * as z from 'zod';
import { count } from '../../../text/plural';
import { defineOperation } from '../../operation';

export const precise = defineOperation({
  description: 'Let the type checker settle the calls that the linker could not.',
  input: z.object({}),
  async run(session, _input, call) {
    const { checkCalls } = await import('../../../indexer/checker/check-calls');
    return checkCalls(session.project, await session.openIndexer(), await session.index(call), call);
  },
  render: ({ asked, settled, problem }) => problem ?? `The type checker settled ${settled} of ${count(asked, 'call')}.`,
});
