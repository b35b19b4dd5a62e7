import { settingsAskingFor } from '../../coverage/asking-settings';
import { placeOnly } from '../../model/ids';
import { spellingOf } from '../../model/node-kinds';
import type { ReviewFinding } from '../../model/review';
import { asRoute, type Entry, type Route } from '../../model/surface';
import { placesOf, type Rule, verdict } from '../change';

/** A host's schedule, a health check or a probe that still asks for a path which is gone. */
export const configuredRequests: Rule = ({ after, comparison }) =>
  comparison.nodes.flatMap(({ change, kind, before }): ReviewFinding[] => {
    const route = kind === 'route' && change !== 'changed' && before ? asRoute(before as Entry) : undefined;
    const isServed = ({ pattern }: Route): boolean => pattern === route?.pattern;
    if (!route || after.index.surface().nodes.route.some(isServed)) return [];
    const affected = placesOf(settingsAskingFor(after, route.pattern));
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
