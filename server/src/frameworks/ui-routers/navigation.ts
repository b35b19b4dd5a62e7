import { METHOD_OVERRIDE } from '../../model/code-facts';
import { type Call, choice, type ExternalValue, is, joinTexts, known, optionsOf, type Value } from '../api';
import type { Framework } from '../framework';
import { attribute, hasAttribute, tagOf } from '../shared/elements';
import { addRequest } from '../shared/requests/findings';
import { addLink, addRelativeLink } from '../shared/requests/links';
import { option, textsIn } from '../shared/values';

/** By the last steps from the import. */
const NAVIGATES =
  /(^|\.)(useNavigate\(\)|navigateTo|goto|(permanentR|r)edirect|(use(Router|History)\(\)|create\w*(Router|History)\(\)|Router(<>)?|\$router)\.(push|replace|navigate|navigateByUrl)|location\.(assign|replace))$/;
const HTMX_METHODS = ['get', 'post', 'put', 'patch', 'delete'];

/** Links, forms, and the calls that navigate. */
export const navigation: Framework = {
  name: 'navigation',
  language: 'javascript',

  onElement(element, tracer) {
    for (const name of ['to', 'href', 'routerLink', 'src']) {
      const target = attribute(element, name);
      if (target !== undefined && !/^(link|script)$/.test(tagOf(element))) addLink(tracer, element, joined(target));
    }
    if (hasAttribute(element.facts, 'to') && isOfReactRouter(element.callee))
      addRelativeLink(tracer, element, attribute(element, 'to'));
    for (const method of HTMX_METHODS) {
      const url = attribute(element, `hx-${method}`);
      if (url !== undefined) addRequest(tracer, element, { url, method });
    }
    const action = /^form$/i.test(tagOf(element)) ? attribute(element, 'action') : undefined;
    for (const url of urlsIn(action))
      addRequest(tracer, element, { url, method: methodOfForm(element, url), isOptional: true });
    // A button may send its form elsewhere, and the upload components of UI kits post to their `action`.
    const posted = /upload/i.test(tagOf(element))
      ? attribute(element, 'action')
      : (attribute(element, 'formAction') ?? attribute(element, 'formaction'));
    for (const url of urlsIn(posted).filter((it) => it.startsWith('/') && !it.includes('?/')))
      addRequest(tracer, element, { url, method: 'POST', isOptional: true });
  },

  onCall(call, tracer) {
    const callee = known(call.callee);
    if (!is(callee, 'external') || !navigates(callee)) return;
    const target = joined(targetOf(call));
    addLink(tracer, call, startsAtRoot(call, callee) ? fromRoot(target) : target);
    if (isOfReactRouter(callee) && callee.path === 'useNavigate()') addRelativeLink(tracer, call, call.at(0));
  },
};

/** Angular's router needs no slash for that, unless it is told where to start. */
function startsAtRoot(call: Call, callee: ExternalValue): boolean {
  return (
    callee.package === '@angular/router' &&
    (call.count < 2 || option(call.evaluator, call.at(1), 'relativeTo') === undefined)
  );
}

function fromRoot(target: Value | undefined): Value {
  return choice(textsIn(target).map((path) => (/^\w/.test(path) ? `/${path}` : path)));
}

function isOfReactRouter(value: Value): boolean {
  return is(value, 'external') && /^(react-router(-dom)?|@remix-run\/react)$/.test(value.package);
}

function urlsIn(attributeValue: Value | undefined): string[] {
  return optionsOf(attributeValue ?? null).filter((it) => typeof it === 'string');
}

/** A server may also read the hidden field in its handler for POST. */
function methodOfForm(form: Call, action: string): Value | undefined {
  const [inQuery] = /(?<=[?&]_method=)\w+/.exec(action) ?? [];
  const inField = attribute(form, METHOD_OVERRIDE);
  return inQuery ?? (inField === undefined ? attribute(form, 'method') : choice([inField, 'POST']));
}

function navigates({ path, module }: ExternalValue): boolean {
  return (
    NAVIGATES.test(path) ||
    (module === '' && path === 'open') ||
    (module === 'next/router' && /^(push|replace)$/.test(path))
  );
}

/** SvelteKit's `redirect` takes a status first. */
function targetOf(call: Call): Value | undefined {
  return call.at(typeof call.at(0) === 'number' ? 1 : 0);
}

/** Angular takes a path as the list of its segments. */
function joined(target: Value | undefined): Value | undefined {
  return is(target, 'array') ? choice(joinTexts(target.items.flatMap((it) => ['/', it]).slice(1))) : target;
}
