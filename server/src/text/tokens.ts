/** Code, paths and Markdown take more tokens than prose, for which four characters is the usual rule. */
const ASCII_PER_TOKEN = 3.5;

/**
 * Roughly how many tokens a model would count; any character beyond ASCII counts as one.
 * The estimates of a text's parts never add up to less than that of the whole, so a budget can be filled piece by piece.
 */
export function estimateTokens(text: string): number {
  let wide = 0;
  for (let at = 0; at < text.length; at++) if (text.charCodeAt(at) > 127) wide++;
  return Math.ceil((text.length - wide) / ASCII_PER_TOKEN) + wide;
}

/** The first lines that fit the budget together. */
export function linesWithin(lines: readonly string[], maxTokens: number): string[] {
  let left = maxTokens;
  const end = lines.findIndex((line) => (left -= estimateTokens(`${line}\n`)) < 0);
  return lines.slice(0, end < 0 ? undefined : end);
}
