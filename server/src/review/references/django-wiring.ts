import { parentsOfChanged } from '../../changes/changed-nodes';
import { declaredFields } from '../../frameworks/shared/shapes/serializers';
import { declaredMember, externalBases } from '../../graph/evaluator/classes';
import { plainText } from '../../graph/evaluator/text';
import { type FileKey, keyOf, type NodeId } from '../../model/ids';
import { escapePattern } from '../../text/patterns';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from './lost-imports';

const SETTINGS_FILE = /settings.*\.py$/;
const LISTED_APP = /^\s*['"]([\w.]+?)(?:\.apps\.\w+)?['"],?\s*$/gm;

/** What Django ties together by names in text. */
export function lostDjangoWiring(change: Change): LostUse[] {
  return [...uninstalledApps(change), ...lostGetters(change), ...lostAnnotations(change)];
}

/** The models of an application that is not installed cannot even be imported. */
function uninstalledApps({ before, after, written }: Change): LostUse[] {
  const listedIn = (state: Inspector, key: FileKey): string[] =>
    Array.from((state.read(key) ?? '').matchAll(LISTED_APP), ([, app = '']) => app);
  const edited = written.filter((key) => SETTINGS_FILE.test(key) && before.read(key)?.includes('_APPS'));
  const dropped = edited.flatMap((key) => {
    const kept = listedIn(after, key);
    return listedIn(before, key).filter((app) => !kept.includes(app));
  });
  return [...new Set(dropped)].flatMap((app) => {
    const quoted = new RegExp(`['"](\\w+\\.)*${escapePattern(app)}(\\.apps\\.\\w+)?['"]`);
    if (after.sourceLinesWith(app, quoted).some(({ path }) => SETTINGS_FILE.test(path))) return [];
    const models = new RegExp(`(^|/)${escapePattern(app.replaceAll('.', '/'))}/models[./]`);
    const tables = after.index.surface().nodes.table.filter(({ path }) => models.test(path));
    const uses = tables.flatMap(({ id }) => after.graph.incoming(id)).filter((it) => !after.isTest(it));
    return uses.map((at) => ({
      subject: app,
      problem: `${app} is no longer among the installed applications, but its models are still used.`,
      remedy: 'Install it again, or remove what uses it.',
      at,
      doubt: 'the settings may add it in another way',
    }));
  });
}

/** REST framework calls `get_label` for `label = SerializerMethodField()`. */
function lostGetters({ before, after, comparison }: Change): LostUse[] {
  const classes = new Set(parentsOfChanged(comparison).filter((id) => id.includes('.py#')));
  return [...classes].flatMap((id) => {
    const [at, missing] = [after.index.symbol(id), missingGetters(after, id)];
    // A base may leave them to its subclasses.
    if (!at || missing.length === 0 || after.graph.hierarchy.descendants(id).length > 0) return [];
    const missingBefore = missingGetters(before, id);
    return missing
      .filter((name) => !missingBefore.includes(name))
      .map((name) => ({
        subject: `${at.name}.${name}`,
        problem: `${at.name} has no method ${name}, which one of its fields calls.`,
        remedy: 'Add the method, or give the field its name as method_name.',
        at,
      }));
  });
}

function missingGetters(state: Inspector, id: NodeId): string[] {
  const { evaluator, value } = state.classOf(id) ?? {};
  const bases = evaluator && value ? externalBases(evaluator, value) : [];
  if (!evaluator || !value || bases.length === 0 || bases.some((it) => it.package !== 'rest_framework')) return [];
  return declaredFields(evaluator, value)
    .filter(({ call }) => call.name === 'SerializerMethodField')
    .flatMap(({ name, call }) => plainText(call.argument('method_name', 0) ?? `get_${name}`) ?? [])
    .filter((name) => !declaredMember(evaluator, value, name));
}

/** `annotate(total=…)` makes a name that orderings and serializers then quote. */
function lostAnnotations({ before, after, written }: Change): LostUse[] {
  const annotatedIn = (state: Inspector, key: FileKey): string[] => {
    const file = state.codebase.file(key);
    const calls =
      file?.code.calls.filter(({ callee }) => /^(annotate|alias)$/.test(file.lastNameOf(callee) ?? '')) ?? [];
    return calls.flatMap(({ keywords = [] }) => keywords.flatMap(([name]) => (typeof name === 'string' ? name : [])));
  };
  const isColumn = (name: string): boolean =>
    after.index.surface().nodes.table.some(({ columns }) => columns.some((it) => it.name === name));
  const annotated = written.filter((key) => key.endsWith('.py')).flatMap((key) => annotatedIn(before, key));
  const isStillThere = (name: string): boolean =>
    isColumn(name) ||
    after.index.symbolsNamed(name).some((it) => it.kind !== 'property' || /model/.test(it.path)) ||
    after.filesWith(name).some((file) => annotatedIn(after, keyOf(file)).includes(name));
  return [...new Set(annotated)]
    .filter((name) => !isStillThere(name))
    .flatMap((subject) => {
      const quoted = new RegExp(String.raw`(source=|\b(order_by|F|values|values_list)\([^)]*)['"]-?${subject}['"]`);
      return after.sourceLinesWith(subject, quoted).map((at) => ({
        subject,
        problem: `No query set is annotated with ${subject} any longer, but it is still named.`,
        remedy: 'Change the name there too, or annotate it again.',
        at,
        doubt: 'it may be annotated under a name that is worked out',
      }));
    });
}
