import { keyOf } from '../../model/ids';
import type { Entry } from '../../model/surface';
import type { Change } from '../change';
import type { LostUse } from './lost-imports';
import { OF_BROWSER } from './server-components';

/** Without its `'use server'`, a function that a client component calls would be run in the browser. */
export function lostActions({ after, comparison }: Change): LostUse[] {
  return comparison.nodes.flatMap(({ change, kind, before }) => {
    const handler = kind === 'action' && change === 'removed' ? (before as Entry).handler : undefined;
    const code = after.index.symbol(handler ?? '');
    if (!code || after.index.surface().nodes.action.some((it) => it.handler === code.id)) return [];
    return after.graph
      .incoming(code.id)
      .filter((use) => OF_BROWSER.test(after.read(keyOf(use)) ?? ''))
      .map((at) => ({
        subject: code.name,
        problem: `${code.name} is no longer a server action, but a client component still uses it.`,
        remedy: "Restore 'use server', or call it through a route.",
        at,
        doubt: 'it may now be fit for the browser',
      }));
  });
}
