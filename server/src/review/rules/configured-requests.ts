import { languageOf } from '../../languages/file-kinds';
import { placeOnly } from '../../model/ids';
import { spellingOf } from '../../model/node-kinds';
import type { ReviewFinding } from '../../model/review';
import { asRoute, type Entry, type Route } from '../../model/surface';
import { escapePattern } from '../../text/patterns';
import { placesOf, type Rule, verdict } from '../change';

const SETTINGS = new Set(['json', 'yaml', 'toml', 'shell', 'terraform', 'text']);

/** A host's schedule, a health check or a probe that still asks for a path which is gone. */
export const configuredRequests: Rule = ({ after, comparison }) =>
  comparison.nodes.flatMap(({ change, kind, before }): ReviewFinding[] => {
    const route = kind === 'route' && change !== 'changed' && before ? asRoute(before as Entry) : undefined;
    const isServed = ({ pattern }: Route): boolean => pattern === route?.pattern;
    if (!route || !/^(\/[\w.-]+)+\/?$/.test(route.pattern) || after.index.surface().nodes.route.some(isServed))
      return [];
    const asks = new RegExp(
      String.raw`((path|url|endpoint)\w*['"]?\s*[:=]\s*['"]?|https?://(localhost|127\.0\.0\.1|0\.0\.0\.0)[^/\s]*)${escapePattern(route.pattern)}(['"?\s]|$)`,
      'im',
    );
    const files = after
      .filesWith(route.pattern)
      .filter(({ path, role }) => SETTINGS.has(languageOf(path)) && (role === 'data' || role === 'source'));
    const affected = placesOf(files.flatMap(({ key }) => after.linesMatching(key, asks)));
    const subject = spellingOf(route);
    return affected.slice(0, 1).map((at) => ({
      rule: 'broken-request',
      subject,
      ...placeOnly(at),
      ...verdict(`${subject} is no longer served, but a setting still names its path.`, 'it may mean another server'),
      remedy: 'Change the path there too.',
      affected,
    }));
  });
