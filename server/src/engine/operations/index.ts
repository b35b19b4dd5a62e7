import type * as z from 'zod';
import { UserError } from '../../model/errors';
import type { Operation } from '../operation';

/** Every operation, by name. Each is loaded when it is first used, so that a command pays for itself alone. */
export const OPERATIONS = {
  init: async () => (await import('./indexing/init')).init,
  refresh: async () => (await import('./indexing/refresh')).refresh,
  doctor: async () => (await import('./doctor')).doctor,
  status: async () => (await import('./status')).status,
  overview: async () => (await import('./overview')).overview,
  reset: async () => (await import('./indexing/reset')).reset,
  query: async () => (await import('./query')).query,
  similar: async () => (await import('./similar')).similar,
  frameworks: async () => (await import('./frameworks')).frameworks,
  'frameworks.allow': async () => (await import('./frameworks')).frameworksAllow,
  'frameworks.remove': async () => (await import('./frameworks')).frameworksRemove,
  'frameworks.embed': async () => (await import('./frameworks')).frameworksEmbed,
  entries: async () => (await import('./entries')).entries,
  kinds: async () => (await import('./kinds')).kinds,
  routes: async () => (await import('./routes')).routes,
  tables: async () => (await import('./tables')).tables,
  requests: async () => (await import('./requests')).requests,
  show: async () => (await import('./show')).show,
  callers: async () => (await import('./callers')).callers,
  impact: async () => (await import('./impact')).impact,
  trace: async () => (await import('./trace')).trace,
  'change-path': async () => (await import('./change-path')).changePath,
  review: async () => (await import('./review')).review,
  tests: async () => (await import('./tests')).tests,
  coverage: async () => (await import('./coverage')).coverage,
  check: async () => (await import('./check')).check,
  documents: async () => (await import('./documents')).documents,
  practices: async () => (await import('./practices')).practices,
  precise: async () => (await import('./indexing/precise')).precise,
  export: async () => (await import('./export')).exportGraph,
  code: async () => (await import('./code')).code,
  excerpts: async () => (await import('./excerpts')).excerpts,
  locate: async () => (await import('./locate')).locate,
  links: async () => (await import('./links')).links,
  annotations: async () => (await import('./annotations')).annotations,
  find: async () => (await import('./find')).find,
  neighbours: async () => (await import('./neighbours')).neighbours,
  branches: async () => (await import('./branches')).branches,
  passages: async () => (await import('./passages')).passages,
  'knowledge.suggest': async () => (await import('./knowledge/suggest')).knowledgeSuggest,
  'knowledge.accept': async () => (await import('./knowledge/suggest')).knowledgeAccept,
  'knowledge.dismiss': async () => (await import('./knowledge/suggest')).knowledgeDismiss,
  'knowledge.add': async () => (await import('./knowledge/add')).knowledgeAdd,
  'knowledge.import': async () => (await import('./knowledge/import')).knowledgeImport,
  'knowledge.list': async () => (await import('./knowledge/list')).knowledgeList,
  'knowledge.diff': async () => (await import('./knowledge/diff')).knowledgeDiff,
  'knowledge.confirm': async () => (await import('./knowledge/revise')).knowledgeConfirm,
  'knowledge.edit': async () => (await import('./knowledge/revise')).knowledgeEdit,
  'knowledge.retire': async () => (await import('./knowledge/revise')).knowledgeRetire,
  'decision.add': async () => (await import('./decisions/add')).decisionAdd,
  'decision.list': async () => (await import('./decisions/list')).decisionList,
  'analysis.preview': async () => (await import('./analysis/run')).analysisPreview,
  'analysis.allow': async () => (await import('./analysis/consent')).analysisAllow,
  'analysis.revoke': async () => (await import('./analysis/consent')).analysisRevoke,
  'analysis.run': async () => (await import('./analysis/run')).analysisRun,
  'analysis.accept': async () => (await import('./analysis/run')).analysisAccept,
  start: async () => (await import('./work/sessions')).start,
  pause: async () => (await import('./work/sessions')).pause,
  resume: async () => (await import('./work/sessions')).resume,
  end: async () => (await import('./work/sessions')).end,
  briefing: async () => (await import('./work/briefing')).briefing,
  compress: async () => (await import('./work/briefing')).compress,
  'task.status': async () => (await import('./work/status')).taskStatus,
  'task.list': async () => (await import('./work/status')).taskList,
  'task.show': async () => (await import('./work/status')).taskShow,
  'task.update': async () => (await import('./work/update')).taskUpdate,
  'task.log': async () => (await import('./work/log')).taskLog,
  'task.complete': async () => (await import('./work/sessions')).taskComplete,
  'scope.declare': async () => (await import('./work/scope-declare')).scopeDeclare,
  'scope.check': async () => (await import('./work/scope-check')).scopeCheck,
  'change.record': async () => (await import('./work/log')).changeRecord,
  why: async () => (await import('./work/why')).why,
  reflect: async () => (await import('./work/reflect')).reflect,
  connect: async () => (await import('./connect')).connect,
  disconnect: async () => (await import('./connect')).disconnect,
  'mcp-config': async () => (await import('./connect')).mcpConfig,
  connections: async () => (await import('./connect')).connections,
  'memory.import': async () => (await import('./memory/import')).memoryImport,
  'memory.extract': async () => (await import('./memory/import')).memoryExtract,
  'memory.auto': async () => (await import('./memory/import')).memoryAuto,
  'memory.refs': async () => (await import('./memory/chunks')).memoryRefs,
  'memory.read': async () => (await import('./memory/chunks')).memoryRead,
  'memory.search': async () => (await import('./memory/search')).memorySearch,
  'memory.steer': async () => (await import('./memory/chunks')).memorySteer,
  'memory.intents': async () => (await import('./memory/intents')).memoryIntents,
  'memory.promote': async () => (await import('./memory/promote')).memoryPromote,
  'memory.refine': async () => (await import('./memory/refine')).memoryRefine,
  'memory.report': async () => (await import('./memory/report')).memoryReport,
  'memory.forget': async () => (await import('./memory/forget')).memoryForget,
  'memory.rebuild': async () => (await import('./memory/chunks')).memoryRebuild,
  'instructions.plan': async () => (await import('./instructions')).instructionsPlan,
};

export type OperationName = keyof typeof OPERATIONS;

type Loaded<Name extends OperationName> = Awaited<ReturnType<(typeof OPERATIONS)[Name]>>;
export type InputOf<Name extends OperationName> = z.input<Loaded<Name>['input']>;
export type OutputOf<Name extends OperationName> = Awaited<ReturnType<Loaded<Name>['run']>>;

function isOperationName(name: string): name is OperationName {
  return Object.hasOwn(OPERATIONS, name);
}

export async function loadOperation(name: OperationName): Promise<Operation> {
  // The library and the language server take the name from outside.
  if (!isOperationName(name as string)) {
    throw new UserError(
      'usage',
      `There is no operation ${name}.`,
      `Choose from: ${Object.keys(OPERATIONS).join(', ')}.`,
    );
  }
  return (await OPERATIONS[name]()) as Operation;
}
