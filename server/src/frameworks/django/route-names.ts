import { plainText, type Tracer } from '../api';

/** What `reverse` calls a route by, with and without the namespace of the traced module. */
export function aliasesOf(name: string | undefined, { evaluator, file }: Tracer): string[] | undefined {
  const namespace = file.exports.has('app_name')
    ? plainText(evaluator.member({ kind: 'module', file }, 'app_name'))
    : undefined;
  return name === undefined ? undefined : [name, ...(namespace ? [`${namespace}:${name}`] : [])];
}
