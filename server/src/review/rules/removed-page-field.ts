import { posix } from 'node:path';
import { plainField, type ReplyShape, unionOf } from '../../frameworks/shared/shapes/shape';
import { externalRoot, is, known, objectOf, PROBE } from '../../graph/evaluator/values';
import { type FileKey, keyOf, type Location, locationOf, symbolId } from '../../model/ids';
import type { ReviewFinding } from '../../model/review';
import { wholeWord } from '../../text/patterns';
import { type Change, placesOf, type Rule, verdict } from '../change';
import type { Inspector } from '../inspector';
import { replyIn } from '../replies';
import { type ReplyRead, ReplyReaders } from '../reply-readers';
import { knownLength, lostNames, surelyLostNames } from '../shape-changes';

const LOADER = /\/\+(page|layout)(\.server)?\.[jt]s$/;
const MEMBER = /(\w+)\??\.(?=(\w+))/g;
const REMEDY = 'Return the field again, or change what reads it.';
const NEXT_LOADER = /\bexport (?:const|(?:async )?function) (get(?:ServerSide|Static)Props)\b/;

export const removedPageField: Rule = async (change) => {
  const findings = [...ofFormActions(change), ...ofNext(change)];
  for (const key of change.written.filter((it) => LOADER.test(it))) findings.push(...(await ofSvelteKit(change, key)));
  return findings;
};

/** A prop that a page of Next.js takes, and that its `getServerSideProps` no longer gives. */
function ofNext({ before, after, written }: Change): ReviewFinding[] {
  return written.flatMap((key) => {
    const [, loader] = (key.includes('pages/') && NEXT_LOADER.exec(after.read(key) ?? '')) || [];
    if (loader === undefined) return [];
    const [old, now] = [before, after].map((state) => replyIn(state, symbolId(key, loader))?.fields.get('props'));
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

/** A field that a SvelteKit page reads from `data`, and that a `load` of its own or above it no longer returns. */
async function ofSvelteKit({ before, after }: Change, key: FileKey): Promise<ReviewFinding[]> {
  const [old, now] = [before, after].map((state) => replyIn(state, symbolId(key, 'load')));
  if (!old || !now || now.unknownParts > 0) return [];
  const lost = lostNames(old, now);
  const reads = pagesGiven(after, key).flatMap((page) => after.linesMatching(page, /\w\??\.\w/));
  const members = reads.flatMap((at) =>
    Array.from(at.text.matchAll(MEMBER), ([, holder, name = '']) => ({ holder, name, at })),
  );
  const isOfReply = ({ holder, name }: { holder?: string; name: string }): boolean =>
    lost.includes(plainField(name)) && (holder === 'data') === old.fields.has(plainField(name));
  const stale = [...members.filter(isOfReply), ...(await handedOn(after, key, old, lost))];
  const names = [...new Set(stale.map(({ name }) => name))];
  // What lay inside a lost field only counts where no read of that field was found.
  const outermost = names.filter((name) => surelyLostNames(old, now).includes(plainField(name)));
  return (outermost.length > 0 ? outermost : names).map((subject): ReviewFinding => {
    const affected = placesOf(stale.filter(({ name }) => name === subject).map(({ at }) => at));
    const mayBeOther = old.fields.has(plainField(subject)) ? undefined : 'it may be read from another object';
    const doubt = isSpelledAround(after, key, subject) ? 'another load may give it' : mayBeOther;
    return {
      rule: 'removed-field',
      subject,
      ...(affected[0] as Location),
      ...verdict(`The page's load no longer returns ${subject}, which is still read.`, doubt),
      remedy: REMEDY,
      affected,
    };
  });
}

/** The reads of lost fields in the components that a page hands its data to. */
async function handedOn(
  state: Inspector,
  loader: FileKey,
  old: ReplyShape,
  lost: string[],
): Promise<{ name: string; at: Location }[]> {
  const readers = new ReplyReaders(state, new Set(lost));
  const pages = lost.length > 0 ? pagesGiven(state, loader).flatMap((key) => state.codebase.file(key) ?? []) : [];
  const reads: ReplyRead[] = [];
  for (const page of pages)
    reads.push(...(await readers.ofComponent(page, objectOf([['data', externalRoot(PROBE, PROBE)]]))));
  const wasThere = (fields: string[]): boolean => knownLength(fields, old) === fields.length;
  return reads.filter(({ fields }) => wasThere(fields)).map(({ fields, ...at }) => ({ name: fields.at(-1) ?? '', at }));
}

/** A field that a SvelteKit page reads from `form`, and that none of its actions returns any more. */
function ofFormActions({ before, after, written }: Change): ReviewFinding[] {
  return written
    .filter((key) => /\/\+page\.server\.[jt]s$/.test(key))
    .flatMap((key) => {
      const [old, now] = [replyOfActions(before, key), replyOfActions(after, key)];
      const [oldFailures = '', failures = ''] = [before, after].map((it) =>
        it
          .read(key)
          ?.match(/\bfail\([^;]*/g)
          ?.join(),
      );
      const isGiven = (name: string, reply: ReplyShape, failing: string): boolean =>
        reply.fields.has(plainField(name)) || wholeWord(name).test(failing);
      const isLost = (name: string): boolean => isGiven(name, old, oldFailures) && !isGiven(name, now, failures);
      const page = key.replace(LOADER, '/+page.svelte');
      const reads = after
        .linesMatching(page, /\bform\??\./)
        .flatMap((at) => Array.from(at.text.matchAll(/\bform\??\.(\w+)/g), ([, name = '']) => ({ name, at })));
      const isKnown = now.fields.size > 0 && now.unknownParts <= old.unknownParts;
      const lost = isKnown ? reads.map(({ name }) => name).filter(isLost) : [];
      return [...new Set(lost)].map((subject): ReviewFinding => {
        const affected = placesOf(reads.filter(({ name }) => name === subject).map(({ at }) => at));
        const message = `No action of the page returns ${subject} any more, which is still read.`;
        const doubt = failures.includes('...') ? 'a failure may hold it' : undefined;
        const place = affected[0] as Location;
        return { rule: 'removed-field', subject, ...place, ...verdict(message, doubt), remedy: REMEDY, affected };
      });
    });
}

function replyOfActions(state: Inspector, key: FileKey): ReplyShape {
  const actions = state.index.surface().nodes.action.filter((it) => keyOf(it) === key);
  return unionOf(actions.flatMap(({ handler }) => replyIn(state, handler) ?? []));
}

/** What a layout loads goes to every page and layout below it. */
function pagesGiven(state: Inspector, loader: FileKey): FileKey[] {
  if (!loader.includes('/+layout')) return [loader.replace(LOADER, '/+page.svelte')];
  const below = state.index.files().filter(({ key }) => key.startsWith(`${posix.dirname(loader)}/`));
  return below.flatMap(({ key }) => (/\/\+(page|layout)\.svelte$/.test(key) ? key : []));
}

/** A page gets what the layouts above it load, and what a universal `load` adds to the server's. */
function isSpelledAround(state: Inspector, loader: FileKey, name: string): boolean {
  const isAround = (key: FileKey): boolean =>
    loader.startsWith(`${posix.dirname(key)}/`) ||
    (loader.includes('/+layout') && key.startsWith(`${posix.dirname(loader)}/`));
  const returned = new RegExp(String.raw`(?<![.\w])${name}\b`);
  return state.index
    .files()
    .some(({ key }) => key !== loader && LOADER.test(key) && isAround(key) && returned.test(state.read(key) ?? ''));
}
