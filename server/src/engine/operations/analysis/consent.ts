import * as z from 'zod';
import { setConsent } from '../../../knowledge/providers/consent';
import { defineOperation } from '../../operation';

export const analysisAllow = defineOperation({
  description: "Allow redacted parts of this project's code to be sent to Anthropic, for analysis and reflection.",
  input: z.object({}),
  command: { example: 'ai-context analysis allow' },
  writes: true,
  async run(session) {
    setConsent(await session.state(), true);
    return { provider: 'anthropic', allowed: true };
  },
  render: () => "Parts of this project's code may now be sent to Anthropic. `ai-context analysis revoke` ends that.",
});

export const analysisRevoke = defineOperation({
  description: "Stop sending this project's code to Anthropic.",
  input: z.object({}),
  command: { example: 'ai-context analysis revoke' },
  writes: true,
  async run(session) {
    setConsent(await session.state(), false);
    return { provider: 'anthropic', allowed: false };
  },
  render: () => 'Nothing of this project is sent to Anthropic any more.',
});
