import { posix } from 'node:path';
import { languageOf } from '../../languages/file-kinds';
import type { Edge } from '../../model/graph';
import { MODULE_SYMBOL, type NodeId, symbolId } from '../../model/ids';
import { addToList, remembered } from '../../model/list-map';
import type { Route } from '../../model/surface';
import { escapePattern } from '../../text/patterns';
import { fillHoles, HOLE, plainText, serves, type Site, type Tracer, type Value } from '../api';
import type { Framework } from '../framework';
import { type AssemblyInput, findingsOf } from '../shared/assembly-input';
import { attribute, hasAttribute } from '../shared/elements';
import { addRequest } from '../shared/requests/findings';
import { flattened, plainTextsIn } from '../shared/values';

const RENDERS =
  /^_?(render|render_to_\w+|\w*(render|get|select|stream)_template\w*|\w*TemplateResponse|inclusion_tag|view)$/;
const REPLY = /^(res|response|reply|ctx)$/;
/** Stands for the extension that a view engine of Node adds. */
const ANY_EXTENSION = '.*';
const TEMPLATE_NAME = /\.(html?|ejs|pug|hbs|njk|\*)$/;
/** A name with an unknown part that fits more templates than this says nothing. */
const MAX_GUESSES = 60;

/** The protocol of a request that names no URL, but the template that it stands in. */
export const OWN_PAGE = 'template rendering';

const edgesByInput = new WeakMap<AssemblyInput, Edge[]>();

interface Template {
  kind: 'template';
  repo: string;
  path: string;
  id: NodeId;
}

export interface Rendering {
  kind: 'rendering';
  name: string;
  at: Site;
}

/** Ties a server's templates to the code that renders them, and to those that extend or include them. */
export const templateRendering: Framework = {
  name: OWN_PAGE,
  language: 'any',

  onFile(tracer) {
    const { file } = tracer;
    if (languageOf(file.path) !== 'html') return;
    const id = file.idOf(MODULE_SYMBOL);
    tracer.emit<Template>({ kind: 'template', repo: file.repo, path: file.path, id });
    for (const [name, line] of file.code.templateParts ?? [])
      addRendering(tracer, partName(file.path, name), { ...tracer.locate(file, line), from: id });
  },

  onCall(call, tracer) {
    if (call.depth > 0 || !RENDERS.test(call.name ?? '')) return;
    if (languageOf(call.file.path) === 'python')
      for (const given of [call.at(0), call.at(1), call.argument('template_name'), call.argument('name')])
        addRendering(tracer, given, tracer.siteOf(call));
    else if (REPLY.test(call.receiverName ?? ''))
      for (const name of plainTextsIn(call.at(0))) addRendering(tracer, withExtension(name), tracer.siteOf(call));
  },

  onClass(view, tracer) {
    const { file, facts } = view;
    const member = facts.members.find(({ name }) => name === 'template_name');
    if (!member) return;
    const at = { ...tracer.locate(file, member.line), from: file.idOf(facts.symbol) };
    addRendering(tracer, tracer.evaluator.member(view, member.name), at);
  },

  /** A form without an `action` posts to the address of the page that shows it. */
  onElement(element, tracer) {
    const isPost = plainText(attribute(element, 'method'))?.toUpperCase() === 'POST';
    const staysOnPage =
      !hasAttribute(element.facts, 'action') || /^[.#]?$/.test(plainText(attribute(element, 'action')) ?? '/');
    if (element.facts.callee !== 'form' || languageOf(element.file.path) !== 'html' || !isPost || !staysOnPage) return;
    addRequest(tracer, element, { url: element.file.key, method: 'POST', protocol: OWN_PAGE, isOptional: true });
  },

  assembleEdges: renderingEdges,

  matchRequest(routes, method, template, input) {
    const renderers = renderersOf(
      symbolId(template, MODULE_SYMBOL),
      remembered(edgesByInput, input, () => renderingEdges(input)),
    );
    const showsIt = ({ handler = '' }: Route): boolean =>
      renderers.some((id) => id === handler || id.startsWith(`${handler}.`) || handler.startsWith(`${id}.`));
    const pages = routes.filter(showsIt);
    return routes.filter(
      (it) => serves(it, method) && pages.some(({ repo, pattern }) => it.repo === repo && it.pattern === pattern),
    );
  },
};

/** The code that renders a template, itself or as a part of another. */
function renderersOf(template: NodeId, edges: readonly Edge[]): NodeId[] {
  const found = new Set([template]);
  for (const id of found)
    for (const { from, to, certainty } of edges) if (to === id && certainty === 'static') found.add(from);
  return [...found];
}

function renderingEdges(input: AssemblyInput): Edge[] {
  const byFileName = new Map<string, Template[]>();
  const templates = findingsOf<Template>(input, 'template');
  for (const template of templates) addToList(byFileName, posix.parse(template.path).name, template);
  return findingsOf<Rendering>(input, 'rendering').flatMap(({ name, at }) => {
    const isWhole = !name.includes(HOLE);
    const find = (wanted: string): Template[] => {
      const candidates = isWhole ? (byFileName.get(posix.parse(wanted).name) ?? []) : templates;
      return templatesNamed(wanted, candidates).filter(({ repo }) => repo === at.repo);
    };
    const direct = find(name);
    // Express also takes a folder's index.
    const named = direct.length > 0 ? direct : find(name.replace(/(?=\.\*$)/, '/index'));
    const certainty = isWhole && named.length === 1 ? 'static' : 'inferred';
    return named.length > MAX_GUESSES
      ? []
      : named.map(({ id }): Edge => ({ kind: 'renders', ...at, to: id, certainty }));
  });
}

function withExtension(name: string): string {
  return TEMPLATE_NAME.test(name) ? name : name + ANY_EXTENSION;
}

/** EJS and Pug name a part from the folder of the template that includes it. */
function partName(including: string, name: string): string {
  const isRelative = /\.(ejs|pug|jade)$/.test(including) && !name.startsWith('/');
  return withExtension(isRelative ? posix.join(posix.dirname(including), name) : name);
}

export function addRendering(tracer: Tracer, names: Value | undefined, at: Site): void {
  for (const name of flattened(names))
    if (typeof name === 'string' && TEMPLATE_NAME.test(name))
      tracer.emit<Rendering>({ kind: 'rendering', name: fillHoles(name, () => HOLE), at });
}

/** A name counts from a folder of templates. Where none has it, a setting may name another folder. */
function templatesNamed(name: string, candidates: readonly Template[]): Template[] {
  const ending = name.split(HOLE).map(escapePattern).join('.+').replace(/\\\*$/, '\\w+');
  const below = (folder: string): Template[] => {
    const pattern = new RegExp(`(^|/)${folder}${ending}$`);
    return candidates.filter(({ path }) => pattern.test(path));
  };
  const usual = below('(templates|views)/');
  return usual.length > 0 || name.startsWith(HOLE) ? usual : below('');
}
