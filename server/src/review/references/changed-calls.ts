import { parentsOfChanged } from '../../changes/changed-nodes';
import { isDataclass } from '../../frameworks/shared/python-classes';
import { lacksDefault } from '../../frameworks/shared/shapes/input-models';
import { membersOf, plainField } from '../../frameworks/shared/shapes/shape';
import type { Call } from '../../graph/evaluator/call';
import { declaredMember, externalBases, instanceOf, layersOf } from '../../graph/evaluator/classes';
import { known } from '../../graph/evaluator/values';
import { symbolOf } from '../../graph/linker/declarations';
import { semanticsOf } from '../../languages/file-kinds';
import type { ParameterFact } from '../../model/code-facts';
import type { Edge, SymbolNode } from '../../model/graph';
import { keyOf, type NodeId } from '../../model/ids';
import { escapePattern } from '../../text/patterns';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import type { LostUse } from './lost-imports';
import { faultOf } from './misfit-arguments';

/** On such a line, what a call gives may be waited for. */
const TAKES_PROMISE =
  /\b(await|then|catch|return|void|yield|Promise|gather|asyncio|anyio|\w*(task|run|sync)\w*)\b|=>|lambda/i;
const FILLS_FIELDS = /alias|\b(root|model)_validator\b|\bAnnotated\b/;

/** The fields that a Python class's generated constructor takes. */
interface GeneratedConstructor {
  parameters: ParameterFact[];
  /** Pydantic ignores what it does not know. */
  isLenient: boolean;
  mayFillFields: boolean;
}

/** Calls of a dataclass, a named tuple or a Pydantic model that its fields no longer allow. */
export function misfitConstructions(change: Change): LostUse[] {
  const { before, after, comparison } = change;
  return [...new Set(parentsOfChanged(comparison))].flatMap((id) => {
    const [was, takes] = [constructorOf(before, id), constructorOf(after, id)];
    const name = after.index.symbol(id)?.qualifiedName;
    if (!was || !takes || name === undefined) return [];
    return after.index.edgesTo(id).flatMap((edge) => {
      const calls = edge.kind === 'calls' ? after.callsAt(edge).filter((it) => symbolOf(known(it.callee)) === id) : [];
      return calls.flatMap((call): LostUse[] => {
        const fault = faultIn(call, takes);
        if (!fault || faultIn(call, was)) return [];
        const doubt = takes.mayFillFields ? 'an alias or a validator may give it' : undefined;
        const remedy = 'Change the call, or give the field a default.';
        return [
          {
            subject: name,
            problem: `The fields of ${name} have changed, and a call ${fault}.`,
            remedy,
            at: edge,
            doubt,
          },
        ];
      });
    });
  });
}

function faultIn(call: Call, { parameters, isLenient }: GeneratedConstructor): string | undefined {
  if (!isLenient) return faultOf(call, parameters);
  const keywords = call.facts.keywords?.map(([key]) => (typeof key === 'string' ? plainField(key) : undefined)) ?? [];
  const missing = parameters.find(({ name, optional }) => !optional && !keywords.includes(plainField(name)));
  return missing && !keywords.includes(undefined) ? `lacks ${missing.name}` : undefined;
}

function constructorOf(state: Inspector, id: NodeId): GeneratedConstructor | undefined {
  const { evaluator, value } = state.classOf(id) ?? {};
  if (!evaluator || !value?.file.semantics.checksArguments) return undefined;
  const bases = externalBases(evaluator, value).map(({ parent }) => parent?.name);
  const isLenient = bases.length > 0 && bases.every((it) => it === 'BaseModel');
  const isGenerated = isLenient || (bases.length === 0 ? isDataclass(value) : bases.join() === 'NamedTuple');
  if (!isGenerated || declaredMember(evaluator, value, '__init__')) return undefined;
  const fields = membersOf(evaluator, instanceOf(value)).filter(
    ({ member }) => member.kind === 'field' && member.typeText !== undefined && !member.typeText.endsWith('KW_ONLY'),
  );
  // A base's fields come first, each class's in the order of its lines.
  const layers = [...new Set(fields.map(({ layer }) => layer))];
  const ordered = layers.flatMap((layer) =>
    fields.filter((it) => it.layer === layer).sort((a, b) => a.member.line - b.member.line),
  );
  const parameters = ordered.map(({ member, layer }): ParameterFact => ({
    name: member.name,
    optional: !lacksDefault(evaluator, member, layer) || undefined,
  }));
  const ownFiles = [...layersOf(evaluator, instanceOf(value))].map((layer) => layer.class.file.key);
  const mayFillFields = isLenient && ownFiles.some((key) => FILLS_FIELDS.test(state.read(key) ?? ''));
  return { parameters, isLenient, mayFillFields };
}

/** Calls that do not wait for a function which has become async. */
export function unawaitedCalls({ before, after, comparison }: Change): LostUse[] {
  const isAsync = (state: Inspector, symbol: SymbolNode): boolean =>
    /\basync\b/.test(symbol.signature) &&
    state.codebase
      .file(keyOf(symbol))
      ?.code.scopes.some((it) => it.named && it.owner === symbol.qualifiedName && it.isAsync) === true;
  return comparison.symbols.flatMap(({ before: old, after: now }) => {
    if (!old || !now || isAsync(before, old) || !isAsync(after, now) || /Promise/.test(old.signature)) return [];
    const calls = after.index
      .edgesTo(now.id)
      .filter(({ kind, certainty }) => kind === 'calls' && certainty === 'static');
    return calls.flatMap((at): LostUse[] => {
      const lines = after.read(keyOf(at))?.split('\n') ?? [];
      const isCoroutine = semanticsOf(at.path)?.hasCoroutines === true;
      const written = lines[at.line - 1] ?? '';
      // A promise that is returned is waited for. A coroutine is not.
      const line = isCoroutine ? written.replace(/^\s*return\b/, '') : written;
      const usesResult = isCoroutine || !/^\s*[\w.$]+\(|<[A-Z]/.test(line);
      const isInList = /[[(,]\s*$/.test(lines[at.line - 2] ?? '');
      if (!usesResult || isInList || TAKES_PROMISE.test(line.replaceAll(now.name, ''))) return [];
      const upToCall = lines.slice((after.index.symbol(at.from)?.line ?? 1) - 1, at.line);
      const isSpent = isSpentAtOnce(upToCall, now.name, isCoroutine);
      const problem = `${now.qualifiedName} is now async, and a call does not await it.`;
      return [
        {
          subject: now.qualifiedName,
          problem,
          remedy: 'Await the call.',
          at,
          doubt: isSpent ? undefined : 'its result may be awaited later',
        },
      ];
    });
  });
}

/** The result is tested, and always true, or is a coroutine that a statement throws away. */
function isSpentAtOnce(lines: readonly string[], name: string, isCoroutine: boolean): boolean {
  const line = lines.at(-1) ?? '';
  const call = String.raw`([\w$]+\.)*${escapePattern(name)}\([^()]*\)`;
  const tested = String.raw`^\s*(\} else |el)?if\s*\(?\s*(not |!)?${call}\s*(:|\)|&&|\|\||and\b|or\b)`;
  if (new RegExp(tested).test(line)) return true;
  const text = lines.join('\n');
  const isInBrackets = text.match(/[[({]/g)?.length !== text.match(/[\])}]/g)?.length;
  return isCoroutine && !isInBrackets && new RegExp(String.raw`^\s*${call}\s*$`).test(line);
}

/** Python cannot await what is no coroutine. */
export function awaitedPlainCalls({ before, after, comparison }: Change): LostUse[] {
  return comparison.symbols.flatMap(({ before: old, after: now }) => {
    const scope = old && now?.path.endsWith('.py') && before.scopeOf(old)?.isAsync ? after.scopeOf(now) : undefined;
    if (!now || !scope || scope.isAsync || scope.decorators?.length) return [];
    const returnsCall = scope.returns.some(({ value }) => typeof value === 'object' && value?.kind === 'call');
    const awaited = new RegExp(String.raw`\bawait (\w+(\([^()]*\))?\.)*${now.name}\(`);
    const isAwaited = (edge: Edge): boolean =>
      after.linesMatching(keyOf(edge), awaited).some(({ line }) => line === edge.line);
    return after.index
      .edgesTo(now.id)
      .filter((edge) => edge.certainty === 'static' && isAwaited(edge))
      .map((at) => ({
        subject: now.qualifiedName,
        problem: `${now.qualifiedName} is no longer async, but a call still awaits it.`,
        remedy: 'Take the await away.',
        at,
        doubt: returnsCall ? 'it may return something to await' : undefined,
      }));
  });
}
