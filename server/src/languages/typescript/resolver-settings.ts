import { hashOf } from '../../text/hash';
import { aliasSettingsIn, declaresAliases } from './aliases';
import { pathSettingsIn } from './tsconfig';

const TSCONFIG = /(^|\/)[tj]sconfig[^/]*\.json$/;

/** Files, besides manifests, whose content or presence can change how any import resolves. */
export function affectsResolution(path: string): boolean {
  return TSCONFIG.test(path) || declaresAliases(path);
}

/** A hash of what import resolution reads of such a file. Most edits, such as a new plugin or check, leave it alone. */
export function resolverSettingsOf(path: string, text: string): string {
  return hashOf(JSON.stringify([TSCONFIG.test(path) ? pathSettingsIn(text) : aliasSettingsIn(path, text)]));
}
