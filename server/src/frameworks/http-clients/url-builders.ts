import { type Call, choice, type ExternalValue, HOLE, is, joinTexts, textsOf, type Value } from '../api';
import { joinUrl } from '../shared/requests/findings';
import { option } from '../shared/values';

/** Each takes a path or a pattern first, and only fills in its parameters or adds a query. */
const KEEPS_PATH = /^(ufo withQuery|react-router(-dom)? (generatePath|href))$/;
const FORMATS = /^(util format|sprintf-js sprintf)$/;

/** A `URL` reads as its text, and so does a template whose tag only encodes its parts. */
export function builtUrl(call: Call): Value | undefined {
  if (call.facts.form === 'tag') return /^(path|ur[il])$/.test(call.name ?? '') ? call.at(0) : undefined;
  if (call.name !== 'URL' || call.facts.form !== 'new' || !is(call.callee, 'external')) return undefined;
  const [base = ''] = call.count > 1 ? textsOf(call.at(1)) : [];
  const origin = /^https?:\/\/[^/]*/.exec(base)?.[0] ?? (base && HOLE);
  return choice(
    textsOf(call.at(0)).map((path) => (path.startsWith('/') ? joinUrl(origin, path) : resolved(base, origin, path))),
  );
}

/** A relative path stands in place of its base's last segment. */
function resolved(base: string, origin: string, path: string): string {
  const folder = base.length > origin.length ? base.replace(/(?<=\/)[\w.-]+$/, '') : base;
  return joinUrl(folder, path).replace(/\/\.(?=\/)|\/[\w-]+\/\.\.(?=\/)/g, '');
}

export function urlByLibrary(call: Call, callee: ExternalValue): Value | undefined {
  const name = `${callee.package} ${callee.path}`;
  if (/^(url-join |ufo joinURL)$/.test(name)) return choice(joinTexts(call.args, '/').map(withSingleSlashes));
  if (name === 'urlcat ')
    return choice(
      joinTexts(
        call.args.filter((it) => !is(it, 'object')),
        '/',
      ).map(withSingleSlashes),
    );
  if (KEEPS_PATH.test(name)) return call.at(0);
  if (name === 'path-to-regexp compile()') return callee.call?.at(0);
  if (FORMATS.test(name)) return formatted(call);
  return name === 'query-string stringifyUrl' ? option(call.evaluator, call.at(0), 'url') : undefined;
}

function withSingleSlashes(url: string): string {
  return url.replace(/(?<=[^:/])\/{2,}/g, '/');
}

function formatted({ args: [format, ...values] }: Call): Value | undefined {
  if (typeof format !== 'string') return undefined;
  return choice(
    joinTexts(format.split(/%[sd]/).flatMap((part, at) => (at === 0 ? part : [values[at - 1] ?? null, part]))),
  );
}
