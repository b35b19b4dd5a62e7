import { posix } from 'node:path';
import { MODULE_SYMBOL } from '../../model/ids';
import { type Call, type ClassValue, codeFileAt, plainText, type Tracer } from '../api';
import { classId } from '../shared/tables/reading/classes';
import { option } from '../shared/values';
import type { TemplateUse } from '../template-functions';

const CUSTOM_ELEMENT = /(?<=<)[a-z]\w*-[\w-]+/g;
const CALLED = /(?<![.\w])\w+(?=\()/g;

/** A component runs its template: a file of its own, or a text whose elements and calls are told by their spelling. */
export function linkTemplate(tracer: Tracer, component: ClassValue, decorator: Call): void {
  const { evaluator, links } = tracer;
  const { file, facts } = component;
  const { line } = decorator.facts;
  const setting = (key: string): string | undefined => plainText(option(evaluator, decorator.at(0), key));
  const url = setting('templateUrl');
  const page = url && codeFileAt(evaluator, file.repo, posix.join(posix.dirname(file.path), url));
  if (page) links.push(['references', facts.symbol, page.idOf(MODULE_SYMBOL), line, 'static']);

  const inline = setting('template') ?? '';
  const at = { ...tracer.locate(file, line), from: classId(component) };
  for (const name of inline.match(CUSTOM_ELEMENT) ?? []) tracer.emit<TemplateUse>({ kind: 'template-call', name, at });
  const called = new Set(inline.match(CALLED));
  for (const { name, symbol } of facts.members)
    if (symbol && called.has(name)) links.push(['calls', facts.symbol, file.idOf(symbol), line, 'inferred']);
}
