/** What our instruction block lies between. */
export const START_MARKER = '<!-- ai-context-engine:start -->';
export const END_MARKER = '<!-- ai-context-engine:end -->';

/** What all text that a hook gives an agent lies between, so that it can be told from the conversation. */
export const CONTEXT_START = '<ai-context>';
export const CONTEXT_END = '</ai-context>';
