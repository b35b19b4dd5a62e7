import type { Expr } from '../../model/code-facts';
import type { Edge } from '../../model/graph';
import { MODULE_SYMBOL, type NodeId } from '../../model/ids';
import { addToList } from '../../model/list-map';
import { type Call, type CodeFile, is, known, plainText, type Site, symbolOf, type Tracer, type Value } from '../api';
import type { Framework } from '../framework';
import { findingsOf } from '../shared/assembly-input';
import { handlerOf } from '../shared/routing/handlers';

const REGISTERS = /^(filter|(simple_|simple_block_|inclusion_)?tag|(add_)?(app_)?template_(filter|global|test))$/;

export interface Registration {
  kind: 'template-function';
  name: string;
  symbol: NodeId;
  /** A filter, a tag or a helper of a server's templates, and no component. */
  isHelper?: true;
}

export interface TemplateUse {
  kind: 'template-call';
  name: string;
  at: Site;
}

/** The filters, tags and globals of Django and Flask. Ties these, and what other frameworks register, to the templates that name them. */
export const templateFunctions: Framework = {
  name: 'template functions',
  language: 'any',

  onFile(tracer) {
    const { file } = tracer;
    for (const [name, line] of file.code.templateCalls ?? []) {
      const at = { ...tracer.locate(file, line), from: file.idOf(ownerOfMarkup(file, line)) };
      tracer.emit<TemplateUse>({ kind: 'template-call', name, at });
    }
  },

  onDecorated(target, tracer) {
    const { decorators, owner } = target.file.scope(target.scope);
    for (const decorator of tracer.evaluateAll(decorators, target.closure).map(known)) {
      const call = is(decorator, 'external') ? decorator.call : undefined;
      if (isRegistration(call?.callee ?? decorator))
        registerHelper(tracer, nameGivenTo(call) ?? owner, symbolOf(target));
    }
  },

  onCall(call, tracer) {
    if (!REGISTERS.test(call.name ?? '') || !isRegistration(call.callee)) return;
    const symbol = call.args.map((it) => handlerOf(it)).find(Boolean);
    registerHelper(tracer, nameGivenTo(call) ?? symbol?.replace(/.*#/, '') ?? '', symbol);
  },

  assembleEdges(input) {
    const symbols = new Map<string, NodeId[]>();
    for (const { name, symbol } of findingsOf<Registration>(input, 'template-function'))
      addToList(symbols, name, symbol);
    return findingsOf<TemplateUse>(input, 'template-call').flatMap(({ name, at }) => {
      const named = symbols.get(name)?.filter((id) => id.startsWith(`${at.repo}:`)) ?? [];
      return named.map((to): Edge => ({
        kind: 'calls',
        ...at,
        to,
        certainty: named.length === 1 ? 'static' : 'inferred',
      }));
    });
  },
};

/** Markup in a class's decorator is that component's template. */
function ownerOfMarkup({ code }: CodeFile, line: number): string {
  const beginsAbove = (decorator: Expr): boolean =>
    typeof decorator === 'object' && decorator?.kind === 'call' && (code.calls[decorator.index]?.line ?? 0) <= line;
  return code.classes.find((it) => it.line >= line && it.decorators.some(beginsAbove))?.symbol ?? MODULE_SYMBOL;
}

function isRegistration(value: Value): boolean {
  return (
    is(value, 'external') &&
    REGISTERS.test(value.name ?? '') &&
    /^(Library|Flask|Quart|Blueprint)\b/.test(value.path.replace(/^template\./, ''))
  );
}

/** An inclusion tag takes its template first. */
function nameGivenTo(call: Call | undefined): string | undefined {
  const positional = call?.name === 'inclusion_tag' ? undefined : call?.args.find((it) => typeof it === 'string');
  return plainText(call?.argument('name') ?? positional);
}

export function register(tracer: Tracer, name: string, symbol: NodeId | undefined): void {
  if (symbol) tracer.emit<Registration>({ kind: 'template-function', name, symbol });
}

export function registerHelper(tracer: Tracer, name: string, symbol: NodeId | undefined): void {
  if (symbol) tracer.emit<Registration>({ kind: 'template-function', name, symbol, isHelper: true });
}
