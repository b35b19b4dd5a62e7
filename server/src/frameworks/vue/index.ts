import { COMPONENT_SCRIPT, type Expr } from '../../model/code-facts';
import { dependsOn } from '../../model/dependencies';
import { MODULE_SYMBOL, type NodeId } from '../../model/ids';
import { type Call, callBack, type CodeFile, is, known, optionsOf, type Tracer, type Value } from '../api';
import type { Framework } from '../framework';

/** The options whose members a component has as its own. */
const HOLDER = /(?:^|\.)(?:methods|computed)\.([\w$]+)$/;
/** The options that Vue, its router or Nuxt calls. */
const RUN_BY_VUE =
  /^(default\.)?(setup|data|created|(un)?mounted|updated|(de)?activated|destroyed|before[A-Z]\w+|asyncData|fetch|watch\..+)$/;

/** In the options API, a template's names and `this.NAME` lead to the component's methods and computed values. */
export const vue: Framework = {
  name: 'vue',
  language: 'javascript',
  packages: ['vue', 'nuxt'],

  libraryMember({ object: { call } }, name) {
    return name === 'value' && call?.name === 'computed' ? computedValue(call) : undefined;
  },

  libraryResult(call, { name, package: from }) {
    return name === 'inject' && from === 'vue' ? injectedDefault(call) : undefined;
  },

  onFile(tracer) {
    const { file, links } = tracer;
    if (!file.path.endsWith('.vue')) return;
    const { calls, references } = file.code;
    const parts = [...partsElsewhere(tracer), file].flatMap(functionsIn);
    const members = new Map(parts.map(({ name, id }) => [HOLDER.exec(name)?.[1], id]));
    for (const { id } of parts.filter(({ name }) => RUN_BY_VUE.test(name)))
      links.push(['references', MODULE_SYMBOL, id, 1, 'static']);
    const uses = [
      ...calls.map((call) => ({ ...call, kind: 'calls' as const, value: call.callee })),
      ...references.map((reference) => ({ ...reference, kind: 'references' as const })),
    ];
    for (const { kind, value, scope, owner = file.scope(scope).owner, line } of uses) {
      const name = memberNamedBy(value, scope);
      const member = name && members.get(name);
      if (member) links.push([kind, owner, member, line, 'static']);
    }
  },
};

function functionsIn(file: CodeFile): { name: string; id: NodeId }[] {
  return file.code.scopes.flatMap(({ named, owner }) => (named ? { name: owner, id: file.idOf(owner) } : []));
}

/** The file of its script, and the mixins that it imports, by their paths. Their members and hooks are the component's too. */
function partsElsewhere(tracer: Tracer): CodeFile[] {
  const { evaluator, file } = tracer;
  const [, script] = file.code.exports.find(([name]) => name === COMPONENT_SCRIPT) ?? [];
  const isScript = (index: number): boolean =>
    typeof script === 'object' && script?.kind === 'import' && script.index === index;
  const imports = file.code.imports.filter(({ specifier }, index) => isScript(index) || /mixin/i.test(specifier));
  const modules = imports.map(({ specifier }) => tracer.importModule(file, specifier));
  const files = modules.flatMap((it) => (is(it, 'module') ? (it.file ?? []) : []));
  for (const { key } of files) evaluator.dependOn(dependsOn.layout(key));
  return files;
}

/** What `inject(key, fallback, isFactory)` falls back to is of the kind that a provider gives. */
function injectedDefault(call: Call): Value | undefined {
  const fallback = known((call.at(2) === true ? callBack(call, call.at(1), []) : call.at(1)) ?? null);
  return is(fallback, 'function') || is(fallback, 'instance') ? fallback : undefined;
}

/** Only a text is handed on, such as a URL. */
function computedValue(call: Call): Value | undefined {
  const value = known(callBack(call, call.at(0), []));
  return optionsOf(value).every((it) => typeof it === 'string') ? value : undefined;
}

/** A template's code lies in the module's scope. */
function memberNamedBy(expr: Expr, scope: number): string | undefined {
  if (typeof expr !== 'object' || expr === null) return undefined;
  if (expr.kind === 'global') return scope === 0 ? expr.name : undefined;
  const isOfThis = expr.kind === 'member' && typeof expr.object === 'object' && expr.object?.kind === 'this';
  return isOfThis ? expr.name : undefined;
}
