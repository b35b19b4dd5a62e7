import { type Expr, USE_SERVER } from '../../model/code-facts';
import { type NodeId, splitSymbolId } from '../../model/ids';
import type { Guard } from '../../model/surface';
import { type Call, declarationOf, type ExternalValue, type Frame, is, type Tracer } from '../api';
import type { Framework } from '../framework';
import { addEntry, type SendFinding } from '../shared/entries/findings';
import { guardsWritten } from '../shared/guards/layers';
import { exportedHandler } from '../shared/routing/exported-handlers';
import { builderCalls } from '../shared/routing/procedures';

/** The exports of a module that begins with `'use server'`, and functions that do. */
export const serverActions: Framework = {
  name: 'next',
  language: 'javascript',
  packages: ['next'],

  onFile(tracer) {
    const { file, evaluator } = tracer;
    const { scopes, calls, references } = file.code;
    const add = (name: string, handler: NodeId | undefined, guards?: Guard[]): void =>
      addEntry(tracer, undefined, { entry: 'action', name, framework: 'next', handler, guards, channel: file.key });
    if (file.scope(0).directive) {
      for (const name of [...file.exports.keys()].filter((it) => !it.startsWith('type:'))) {
        const exported = exportedHandler(tracer, name);
        const declared = splitSymbolId(exported?.handler ?? '')?.qualifiedName;
        if (!exported?.handler) continue;
        // A client such as next-safe-action's builds an action as tRPC does a procedure.
        const middleware = is(exported.value, 'external') ? middlewareOf(exported.value) : [];
        const guards = middleware.flatMap((call) => guardsWritten(tracer, call.facts.args, call.frame));
        add(name === 'default' ? (declared ?? name) : name, exported.handler, [...exported.guards, ...guards]);
      }
    }
    const marked = scopes.slice(1).filter(({ directive, named }) => directive && named);
    for (const { owner } of marked) add(ownName(owner), file.idOf(owner));

    const module = evaluator.moduleFrame(file);
    for (const use of [...calls.map((it) => ({ ...it, value: it.callee })), ...references]) {
      const action = actionNamed(withoutBind(use.value), module.frameOf(use.scope), tracer);
      const from = file.idOf(use.owner ?? file.scope(use.scope).owner);
      if (action)
        tracer.emit<SendFinding>({
          kind: 'send',
          entry: 'action',
          ...action,
          at: { ...tracer.locate(file, use.line), from },
        });
    }
  },
};

/** zsa calls each step before the last one a handler too. */
function middlewareOf(action: ExternalValue): Call[] {
  return [...builderCalls(action, 'use'), ...builderCalls(action, 'handler').filter((it) => it !== action.call)];
}

function ownName(qualifiedName: string): string {
  return qualifiedName.slice(qualifiedName.lastIndexOf('.') + 1);
}

function withoutBind(expr: Expr): Expr {
  return typeof expr === 'object' && expr?.kind === 'member' && expr.name === 'bind' ? expr.object : expr;
}

/** A call from the module of an action is a plain one, unless the function carries the mark itself. */
function actionNamed(
  expr: Expr,
  frame: Frame,
  { evaluator, file }: Tracer,
): Pick<SendFinding, 'name' | 'channel'> | undefined {
  const { key, qualifiedName = '' } = splitSymbolId(declarationOf(evaluator, expr, frame) ?? '') ?? {};
  const declaring = evaluator.codebase.file(key);
  if (!declaring) return undefined;
  evaluator.dependOnName(declaring, USE_SERVER);
  const isMarked =
    declaring !== file && declaring.scope(0).directive
      ? !qualifiedName.includes('.')
      : declaring.code.scopes.some(({ directive, named, owner }) => directive && named && owner === qualifiedName);
  return isMarked ? { name: ownName(qualifiedName), channel: declaring.key } : undefined;
}
