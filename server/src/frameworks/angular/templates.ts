import { posix } from 'node:path';
import { MODULE_SYMBOL } from '../../model/ids';
import { type Call, type ClassValue, codeFileAt, plainText, type Tracer } from '../api';
import { option } from '../shared/values';

const CALLED = /(?<![.\w])\w+(?=\()/g;

/** A component runs its template: a file of its own, or a text whose calls are told by their spelling. */
export function linkTemplate(tracer: Tracer, component: ClassValue, decorator: Call): void {
  const { evaluator, links } = tracer;
  const { file, facts } = component;
  const { line } = decorator.facts;
  const setting = (key: string): string | undefined => plainText(option(evaluator, decorator.at(0), key));
  const url = setting('templateUrl');
  const page = url && codeFileAt(evaluator, file.repo, posix.join(posix.dirname(file.path), url));
  if (page) links.push(['references', facts.symbol, page.idOf(MODULE_SYMBOL), line, 'static']);

  const called = new Set(setting('template')?.match(CALLED));
  for (const { name, symbol } of facts.members)
    if (symbol && called.has(name)) links.push(['calls', facts.symbol, file.idOf(symbol), line, 'inferred']);
}
