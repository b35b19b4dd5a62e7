/** What our instruction block lies between. */
export const START_MARKER = '<!-- ai-context-engine:start -->';
export const END_MARKER = '<!-- ai-context-engine:end -->';
