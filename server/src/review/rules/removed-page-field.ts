import { posix } from 'node:path';
import { replyOf } from '../../frameworks/shared/shapes/replies';
import { plainField } from '../../frameworks/shared/shapes/shape';
import { type FileKey, type Location, symbolId } from '../../model/ids';
import type { ReviewFinding } from '../../model/review';
import { wholeWord } from '../../text/patterns';
import { placesOf, type Rule, verdict } from '../change';
import type { Inspector } from '../inspector';

const LOADER = /\/\+page(\.server)?\.[jt]s$/;
const READ = /\bdata\??\.(\w+)/g;

/** A field that a SvelteKit page reads from `data`, and that its `load` no longer returns. */
export const removedPageField: Rule = ({ before, after, written }) =>
  written
    .filter((key) => LOADER.test(key))
    .flatMap((key) => {
      const [old, now] = [before, after].map((state) => {
        const tracer = state.tracer(key);
        return tracer && replyOf(tracer, symbolId(key, 'load'));
      });
      if (!old || !now || now.unknownParts > 0) return [];
      const page = key.replace(LOADER, '/+page.svelte');
      const read = new Set(Array.from(after.read(page)?.matchAll(READ) ?? [], ([, name = '']) => name));
      const lost = [...read].filter((name) => old.fields.has(plainField(name)) && !now.fields.has(plainField(name)));
      return lost.map((subject): ReviewFinding => {
        const affected = placesOf(after.linesMatching(page, new RegExp(String.raw`\bdata\??\.${subject}\b`)));
        const message = `The page's load no longer returns ${subject}, which is still read.`;
        return {
          rule: 'removed-field',
          subject,
          ...(affected[0] as Location),
          ...verdict(message, isSpelledAround(after, key, subject) ? 'another load may give it' : undefined),
          remedy: 'Return the field again, or change what reads it.',
          affected,
        };
      });
    });

/** A page also gets what the layouts above it load, and what a universal `load` adds to the server's. */
function isSpelledAround(state: Inspector, loader: FileKey, name: string): boolean {
  const loaders = state.index
    .files()
    .filter(({ key }) => key !== loader && /\/\+(layout|page)(\.server)?\.[jt]s$/.test(key));
  return loaders.some(
    ({ key }) => loader.startsWith(`${posix.dirname(key)}/`) && wholeWord(name).test(state.read(key) ?? ''),
  );
}
