import { type Location, splitFileKey } from '../../model/ids';
import type { Change } from '../change';

/** Where frameworks and hosts let a project send one URL to another, before any route is matched. */
const REROUTING_FILE =
  /(^|\/)((middleware|proxy|hooks|(next|nuxt|astro)\.config)\.[cm]?[jt]s|vercel\.json|netlify\.toml)$/;
const REROUTES = /rewrite|reroute|redirect|destination/i;

/** A rewrite or a redirect that the change wrote. Few of them are read, so it may keep an old URL working. */
export function newRerouting(change: Change): Location | undefined {
  return change.written
    .filter((key) => REROUTING_FILE.test(splitFileKey(key).path))
    .flatMap((key) => {
      const earlier = change.before.index.file(change.fileBefore(key))
        ? change.before.linesMatching(change.fileBefore(key), REROUTES).map(({ text }) => text.trim())
        : [];
      return change.after.linesMatching(key, REROUTES).filter(({ text }) => !earlier.includes(text.trim()));
    })[0];
}
