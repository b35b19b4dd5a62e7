import { posix } from 'node:path';
import { replyOf } from '../../frameworks/shared/shapes/replies';
import { plainField } from '../../frameworks/shared/shapes/shape';
import { is, known } from '../../graph/evaluator/values';
import { type FileKey, type Location, locationOf, symbolId } from '../../model/ids';
import type { ReviewFinding } from '../../model/review';
import { wholeWord } from '../../text/patterns';
import { type Change, placesOf, type Rule, verdict } from '../change';
import type { Inspector } from '../inspector';

const LOADER = /\/\+page(\.server)?\.[jt]s$/;
const READ = /\bdata\??\.(\w+)/g;
const REMEDY = 'Return the field again, or change what reads it.';
const NEXT_LOADER = /\bexport (?:const|(?:async )?function) (get(?:ServerSide|Static)Props)\b/;

export const removedPageField: Rule = (change) => [...ofSvelteKit(change), ...ofNext(change)];

/** A prop that a page of Next.js takes, and that its `getServerSideProps` no longer gives. */
function ofNext({ before, after, written }: Change): ReviewFinding[] {
  return written.flatMap((key) => {
    const [, loader] = (key.includes('pages/') && NEXT_LOADER.exec(after.read(key) ?? '')) || [];
    const [old, now] = [before, after].map((state) => {
      const tracer = loader === undefined ? undefined : state.tracer(key);
      return tracer && replyOf(tracer, symbolId(key, loader ?? ''))?.fields.get('props');
    });
    const tracer = after.tracer(key);
    const page = tracer && known(tracer.evaluator.member({ kind: 'module', file: tracer.file }, 'default'));
    if (!old || !now || now.unknownParts > 0 || !is(page, 'function') || page.file.key !== key) return [];
    const taken = page.file.code.bindings.flatMap(({ scope, value }) => {
      const isProp = scope === page.scope && typeof value === 'object' && value?.kind === 'member';
      return isProp && typeof value.object === 'object' && value.object?.kind === 'parameter' ? value.name : [];
    });
    const at = locationOf(key, page.file.scope(page.scope).line);
    return taken
      .filter((name) => old.fields.has(plainField(name)) && !now.fields.has(plainField(name)))
      .map((subject) => ({
        rule: 'removed-field',
        subject,
        ...at,
        ...verdict(`${loader} no longer returns ${subject}, which its page still takes.`, undefined),
        remedy: REMEDY,
        affected: [at],
      }));
  });
}

/** A field that a SvelteKit page reads from `data`, and that its `load` no longer returns. */
function ofSvelteKit({ before, after, written }: Change): ReviewFinding[] {
  return written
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
          remedy: REMEDY,
          affected,
        };
      });
    });
}

/** A page also gets what the layouts above it load, and what a universal `load` adds to the server's. */
function isSpelledAround(state: Inspector, loader: FileKey, name: string): boolean {
  const loaders = state.index
    .files()
    .filter(({ key }) => key !== loader && /\/\+(layout|page)(\.server)?\.[jt]s$/.test(key));
  return loaders.some(
    ({ key }) => loader.startsWith(`${posix.dirname(key)}/`) && wholeWord(name).test(state.read(key) ?? ''),
  );
}
