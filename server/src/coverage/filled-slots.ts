import type { IndexedText } from '../changes/indexed-text';
import type { CodeGraph } from '../graph/questions/code-graph';
import { withNested } from '../graph/questions/containment';
import { isBuiltInMethod } from '../graph/questions/namesakes';
import type { Edge, SymbolNode } from '../model/graph';
import { keyOf } from '../model/ids';
import { escapePattern } from '../text/patterns';
import { type BlindSpot, blindSpot } from './blind-spot';
import type { Reach } from './reach';

/** The variable that a statement assigns to or adds to, and the value up to any call, whose result is something else. */
const FILLS =
  /(?:^|[{;>])\s*([\w$]+)(?:\.[\w$]+|\[[^\]]*\])*(?:\s*=(?![=>])|\.(?:push|unshift|add|set|append)\()([^;(]*)/g;
const ADDS_ITEM = /([\w$]+)(?:\[[^\]]*\])?\.(?:push|add|set|append|put|put_nowait)\(/g;
const NOT_A_NAME = /[^\w$]+/;

/** Where a trace runs what a module's variable holds, and a setter of that module may be given code that writes a table. */
export function slotSpots(text: IndexedText, graph: CodeGraph, reach: Reach): BlindSpot[] {
  const { code } = reach;
  const mayHandOverWrite = ({ kind, from }: Edge): boolean =>
    kind === 'calls' && withNested(graph, [from]).some((id) => reach.wouldGrowBy(id, { byWrite: true }));
  return [...new Set(code.map(keyOf))].flatMap((key) => {
    const symbols = graph.index.symbolsIn(key);
    const topLevel = symbols.filter(({ parent }) => parent === undefined);
    const others = symbols.filter(({ id, kind }) => (kind === 'function' || kind === 'method') && !reach.below.has(id));
    return others.flatMap((setter) =>
      variablesFilledBy(text, setter)
        .filter((name) => topLevel.some((it) => it.name === name))
        .flatMap((name) => {
          const user = code.find((it) => keyOf(it) === key && runs(text.linesOf(it), name));
          const filling = user && graph.incoming(setter.id).find(mayHandOverWrite);
          if (!user || !filling) return [];
          const message = `${name} holds what ${setter.name} is given, as at ${filling.path}:${filling.line}. That is not followed. Read it there.`;
          return blindSpot('use', name, user, message);
        }),
    );
  });
}

/** Where a trace puts an item in a buffer that a function beside it flushes to a table. */
export function bufferSpots(text: IndexedText, graph: CodeGraph, reach: Reach): BlindSpot[] {
  const { code } = reach;
  const flushers = [...new Set(code.map(keyOf))]
    .flatMap((key) => graph.index.symbolsIn(key))
    .filter(({ id, name }) => /flush|drain/i.test(name) && reach.wouldGrowBy(id, { byWrite: true }));
  return flushers.flatMap((flusher) => {
    const words = text.linesOf(flusher).flatMap((line) => line.split(NOT_A_NAME));
    const neighbours = code.filter((it) => keyOf(it) === keyOf(flusher) && it.parent === flusher.parent);
    return neighbours.flatMap((user) => {
      const filled = Array.from(text.linesOf(user).join('\n').matchAll(ADDS_ITEM), ([, name = '']) => name);
      const buffer = filled.find((name) => words.includes(name));
      const message = `${flusher.qualifiedName} may later write what is put in ${buffer}. Trace it too.`;
      return buffer === undefined ? [] : blindSpot('use', buffer, user, message);
    });
  });
}

function variablesFilledBy(text: IndexedText, setter: SymbolNode): string[] {
  const parameters = Array.from(setter.signature.matchAll(/[(,]\s*([\w$]+)/g), ([, name]) => name);
  const isFromParameter = (value: string): boolean => value.split(NOT_A_NAME).some((it) => parameters.includes(it));
  const fillings = parameters.length > 0 ? text.linesOf(setter).flatMap((line) => [...line.matchAll(FILLS)]) : [];
  return [...new Set(fillings.flatMap(([, name = '', value = '']) => (isFromParameter(value) ? name : [])))];
}

/** It calls the variable or a member of it, or goes through its items and calls those. */
function runs(lines: readonly string[], variable: string): boolean {
  const name = String.raw`(?<![.\w$])${escapePattern(variable)}`;
  const source = lines.join('\n');
  const loop = String.raw`([\w$]+) (?:of|in) ${name}\b|${name}\.(?:forEach|map)\((?:async )?\(?([\w$]+)`;
  const [, loopVariable, item = loopVariable] = new RegExp(loop).exec(source) ?? [];
  const holder = item === undefined ? name : String.raw`(?:${name}|(?<![.\w$])${escapePattern(item)})`;
  const call = new RegExp(String.raw`${holder}(?:\??\.([\w$]+)|\[[^\]]*\])*(?:\?\.)?\(`, 'g');
  return [...source.matchAll(call)].some(([, method]) => method === undefined || !isBuiltInMethod(method));
}
