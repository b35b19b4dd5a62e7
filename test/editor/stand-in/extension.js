const vscode = require('vscode');

const MODEL = {
  id: 'echo',
  name: 'Echo',
  family: 'echo',
  version: '1',
  maxInputTokens: 100_000,
  maxOutputTokens: 1000,
  capabilities: { toolCalling: true },
  isUserSelectable: true,
};

exports.activate = () => {
  const prompts = [];
  /** What to answer next, in place of an echo. */
  const replies = [];
  vscode.lm.registerLanguageModelChatProvider('stand-in', {
    provideLanguageModelChatInformation: () => [MODEL],
    provideLanguageModelChatResponse: async (_model, messages, _options, progress) => {
      prompts.push(messages.flatMap((message) => message.content.map((part) => part.value)).join('\n'));
      progress.report(new vscode.LanguageModelTextPart(replies.shift() ?? messages.at(-1).content[0].value));
    },
    provideTokenCount: async (_model, text) => Math.ceil(JSON.stringify(text).length / 4),
  });
  // Fills the model picker. Waiting for it here would wait for this very activation.
  void vscode.lm.selectChatModels({ vendor: 'stand-in' });
  return { prompts, replies };
};
