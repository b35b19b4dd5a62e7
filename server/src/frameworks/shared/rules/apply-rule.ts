import { MODULE_SYMBOL, type NodeId, splitSymbolId } from '../../../model/ids';
import type { CallRule } from '../../../model/rules';
import { type Call, type FunctionValue, is, symbolOf, type Tracer } from '../../api';
import { addEntry, addSends, handledNames } from '../entries/findings';
import { namesFromCaller } from '../functions';
import { guardsOfArguments, guardsOfDecorators } from '../guards/layers';
import { addRequest } from '../requests/findings';
import { writtenName } from '../routing/handlers';
import { fromColonSyntax, fromConverterSyntax } from '../routing/patterns';
import { addEndpoint, httpMethod } from '../routing/routers';
import { tableRef, type UseFinding } from '../tables/findings';
import { plainTextsIn, textsIn } from '../values';
import { handlerNamedBy, valueOf } from './rule-values';

/** One call that a rule matches. */
export interface RuleMatch {
  rule: CallRule;
  call: Call;
  framework: string;
  /** The function that the call decorates. */
  decorated?: FunctionValue;
}

/** Reports what a rule says of one call. */
export function applyRule(match: RuleMatch, tracer: Tracer): void {
  const { rule, call } = match;
  const origin = tracer.originOf(call);
  if (rule.route) addRoute(match, rule.route, tracer);
  if (rule.handles) addHandling(match, rule.handles, tracer);
  if (match.decorated) return;
  if (rule.request)
    addRequest(tracer, call, { url: valueOf(rule.request.path, call), method: valueOf(rule.request.method, call) });
  if (rule.sends) addSends(tracer, call, { entry: rule.sends.kind }, (it) => valueOf(rule.sends?.name, it));
  for (const access of ['reads', 'writes'] as const) {
    for (const table of namesIn(rule[access], call))
      tracer.emit<UseFinding>({ kind: 'table-use', ...tracer.siteOf(origin), ref: tableRef(table), access });
  }
}

function namesIn(template: string | undefined, call: Call): string[] {
  return namesFromCaller(call, (it) => plainTextsIn(valueOf(template, it)));
}

function handlerFor({ call, decorated }: RuleMatch, template: string | undefined): ReturnType<typeof handlerNamedBy> {
  return decorated ? { handler: symbolOf(decorated) } : handlerNamedBy(template, call);
}

function addRoute(match: RuleMatch, route: NonNullable<CallRule['route']>, tracer: Tracer): void {
  const { call, framework, decorated } = match;
  const methods = plainTextsIn(valueOf(route.method, call)).map(httpMethod);
  const { file, facts } = tracer.originOf(call);
  const endpoint = {
    framework,
    at: tracer.locate(file, facts.line),
    ...handlerFor(match, route.handler),
    middleware: [],
    guards: decorated
      ? guardsOfDecorators(tracer, decorated)
      : guardsOfArguments(tracer, call, 0, valueOf(route.handler, call)),
    trace: tracer.identify(call),
  };
  for (const path of textsIn(valueOf(route.path, call)).map((it) => fromColonSyntax(fromConverterSyntax(it))))
    for (const method of methods.length > 0 ? methods : ['ANY']) addEndpoint(tracer, { ...endpoint, method, path });
}

function addHandling(match: RuleMatch, handles: NonNullable<CallRule['handles']>, tracer: Tracer): void {
  const { call, framework } = match;
  const { handler, isGuess } = handlerFor(match, handles.handler);
  const given = valueOf(handles.name, call);
  const naming = given === undefined && handler !== undefined ? nameOfHandler(handler, call) : given;
  for (const name of handledNames(tracer, call, handles.kind, naming))
    addEntry(tracer, tracer.originOf(call), { entry: handles.kind, name, framework, handler, isGuess });
}

/** An inline function goes by the one function that it calls, as in `() => purge()`, or else by its file. */
function nameOfHandler(handler: NodeId, call: Call): string {
  const { qualifiedName = '' } = splitSymbolId(handler) ?? {};
  if (qualifiedName !== MODULE_SYMBOL && !qualifiedName.includes('(')) return qualifiedName;
  const inline = call.args.find((it) => is(it, 'function'));
  const [only, ...others] = inline?.file.scope(inline.scope).calls ?? [];
  const called =
    inline && only !== undefined && others.length === 0
      ? writtenName(inline, { kind: 'call', index: only })
      : undefined;
  return called ?? `${call.file.path}${qualifiedName === MODULE_SYMBOL ? '' : `#${qualifiedName}`}`;
}
