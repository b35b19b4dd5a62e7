import { languageOf } from '../../languages/file-kinds';
import { TOP_NAMES } from '../../model/dependencies';
import { type CodeFile, type Evaluator, is, known, type Value } from '../api';
import type { Framework } from '../framework';
import { filesNamed, USUAL_PATHS } from '../shared/files-named';

/** A script may hold a stand-in for one of these, which its users do not mean. */
const PROVIDED = /^(\$|_|jQuery|axios|fetch|io|console|JSON|URL|Promise|Map|Set|XMLHttpRequest|WebSocket)$/;
const MAX_SCRIPTS = 300;

const scriptsByEvaluator = new WeakMap<Evaluator, CodeFile[]>();
const topNamesByFile = new WeakMap<CodeFile, Map<string, number>>();

/** The scripts of a page that are no modules share their top-level names. */
export const pageScripts: Framework = {
  name: 'page scripts',
  language: 'javascript',

  globalValue({ evaluator, file }, name) {
    const isOfPage = languageOf(file.path) === 'html' || (isClassic(file) && USUAL_PATHS.servedScripts.test(file.path));
    if (!isOfPage || PROVIDED.test(name) || file.semantics.builtInNames.test(name)) return undefined;
    // Which page loads which script is not read, so a name counts only where one script declares it.
    const [script, ...rivals] = servedScripts(evaluator).filter((it) => topNamesOf(it).has(name));
    if (!script || rivals.length > 0) return undefined;
    const value = evaluator.evaluate(topNamesOf(script).get(name) ?? null, evaluator.moduleFrame(script));
    return isSettled(known(value)) ? value : undefined;
  },
};

function isClassic({ code }: CodeFile): boolean {
  return code.imports.length === 0 && code.exports.length === 0;
}

/** Any other script may assign a variable, so a placeholder says nothing. */
function isSettled(value: Value): boolean {
  if (typeof value === 'string') return value !== '';
  return is(value, 'function') || is(value, 'class') || is(value, 'instance') || is(value, 'object');
}

function servedScripts(evaluator: Evaluator): CodeFile[] {
  let scripts = scriptsByEvaluator.get(evaluator);
  if (!scripts) {
    const served = filesNamed(evaluator, 'servedScripts', MAX_SCRIPTS);
    for (const script of served) evaluator.dependOnName(script, TOP_NAMES);
    scriptsByEvaluator.set(evaluator, (scripts = served.filter(isClassic)));
  }
  return scripts;
}

/** Each with the number of its binding. */
function topNamesOf(script: CodeFile): Map<string, number> {
  let names = topNamesByFile.get(script);
  if (!names) {
    names = new Map(script.code.bindings.flatMap(({ name, scope }, at) => (scope === 0 ? [[name, at]] : [])));
    topNamesByFile.set(script, names);
  }
  return names;
}
