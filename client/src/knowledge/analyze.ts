import * as vscode from 'vscode';
import { type Command, withCancellableProgress } from '../commands/command';
import { showReport } from '../reports';
import { literal } from '../text';

const MAX_TOKENS = 20_000;
const MIN_TOKENS = 1000;

/** To pick a model here is the consent, given anew each time. */
async function pickModel(modelId: string | undefined): Promise<vscode.LanguageModelChat | undefined> {
  // Some forks have no such API.
  const models = (await (vscode.lm as typeof vscode.lm | undefined)?.selectChatModels?.({ id: modelId })) ?? [];
  if (models.length === 0)
    throw new Error('This editor offers no chat model. Sign in to one, or use `ai-context analysis run`.');
  if (modelId) return models[0];
  const choices = models.map((model) => ({ model, label: literal(model.name), description: model.vendor }));
  const placeHolder = "Redacted parts of this project's code will be sent to the model that you pick.";
  return (await vscode.window.showQuickPick(choices, { title: 'Propose knowledge', placeHolder }))?.model;
}

/** The analysis provider on the user's own chat model. The server prepares what is sent, and checks what comes back. */
export const proposeKnowledge: Command = {
  id: 'aiContext.proposeKnowledge',
  async run({ server }, modelId?: unknown) {
    const model = await pickModel(typeof modelId === 'string' ? modelId : undefined);
    if (!model) return undefined;
    const { output, markdown } = await withCancellableProgress(`Asking ${literal(model.name)}`, async (options) => {
      const maxTokens = Math.max(MIN_TOKENS, Math.min(MAX_TOKENS, Math.floor(model.maxInputTokens * 0.7)));
      const { instructions, context } = await server.run('analysis.preview', { maxTokens }, options);
      const messages = [instructions, context].map((text) => vscode.LanguageModelChatMessage.User(text));
      const justification = 'To propose knowledge about this project.';
      let reply = '';
      for await (const text of (await model.sendRequest(messages, { justification }, options.token)).text)
        reply += text;
      return server.render('analysis.accept', { provider: model.name, reply }, options);
    });
    if (output.status === 'failed')
      throw new Error(`${model.name} gave nothing that could be recorded. ${output.problem}`);
    await showReport('Proposed knowledge', markdown);
    return output;
  },
};
