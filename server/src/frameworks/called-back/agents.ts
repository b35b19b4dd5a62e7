import { dependsOn } from '../../model/dependencies';
import type { NodeId } from '../../model/ids';
import { type Call, type ExternalValue, stepsOf } from '../api';
import { codeHeldBy, codeInside } from '../shared/held-code';
import { externalsOf } from '../shared/tables/reading/values';

/** By package and method: it runs a graph's nodes, or an agent's tools. */
export const RUNS_AGENT =
  /^(langgraph|langchain\w*|@langchain\/\w+|pydantic_ai) (a?(invoke|stream)\w*|run(_sync|_stream)?)$/;

/** What a graph or an agent was made with, and what the statements beside that add to it. */
export function codeOfAgent(method: ExternalValue): NodeId[] {
  const makers = stepsOf(method).flatMap(({ call }) => call ?? []);
  const additions = makers.flatMap(additionsTo);
  const given = [...makers.map(({ keywords }) => keywords), ...additions.flatMap(({ args }) => args)];
  return [...new Set([...codeHeldBy(method), ...given.flatMap(codeInside)])];
}

/** `graph.add_node("save", save)` */
function additionsTo(made: Call): Call[] {
  const { evaluator, file, frame, facts } = made;
  evaluator.dependOn(dependsOn.layout(file.key));
  const calls = file.scope(facts.scope).calls.map((index) => evaluator.callAt(frame, index));
  return calls.filter((it) => it.name?.startsWith('add') && externalsOf(it.receiver)[0]?.call === made);
}
