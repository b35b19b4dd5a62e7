import type { IndexedText } from '../changes/indexed-text';
import { languageOf } from '../languages/file-kinds';
import type { Location } from '../model/ids';
import { escapePattern } from '../text/patterns';

const SETTINGS = new Set(['json', 'yaml', 'toml', 'shell', 'terraform', 'text']);

/** Where a host's schedule, a health check or a probe names a path that has no parameters. */
export function settingsAskingFor(text: IndexedText, pattern: string): Location[] {
  if (!/^(\/[\w.-]+)+\/?$/.test(pattern)) return [];
  const asks = new RegExp(
    String.raw`((path|url|endpoint)\w*['"]?\s*[:=]\s*['"]?|https?://(localhost|127\.0\.0\.1|0\.0\.0\.0)[^/\s]*)${escapePattern(pattern)}(['"?\s]|$)`,
    'im',
  );
  return text
    .filesWith(pattern)
    .filter(({ path, role }) => SETTINGS.has(languageOf(path)) && (role === 'data' || role === 'source'))
    .flatMap(({ key }) => text.linesMatching(key, asks));
}
