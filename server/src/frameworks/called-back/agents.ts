import type { NodeId } from '../../model/ids';
import { type ExternalValue, stepsOf } from '../api';
import { codeHeldBy, codeInside } from '../shared/held-code';
import { callsBeside } from '../shared/values';

/** By package and method: it runs a graph's nodes, or an agent's tools. */
export const RUNS_AGENT =
  /^(langgraph|langchain\w*|@langchain\/\w+|pydantic_ai) (a?(invoke|stream)\w*|run(_sync|_stream)?)$/;

/** What a graph or an agent was made with, and what the statements beside that add to it. */
export function codeOfAgent(method: ExternalValue): NodeId[] {
  const makers = stepsOf(method).flatMap(({ call }) => call ?? []);
  const additions = makers.flatMap(callsBeside).filter(({ name }) => name?.startsWith('add'));
  const given = [...makers.map(({ keywords }) => keywords), ...additions.flatMap(({ args }) => args)];
  return [...new Set([...codeHeldBy(method), ...given.flatMap(codeInside)])];
}
