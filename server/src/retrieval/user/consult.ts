import * as z from 'zod';
import { redactSecrets } from '../../text/redact';
import { clip } from '../../text/shorten';
import { CAPABILITIES, type ContextFramework, type ContextRequest, type ContextRoot } from '../framework';
import type { SourceInfo, Reply, Search, Source } from '../sources/source';

const MAX_REASONS = 3;
const MAX_REASON_LENGTH = 120;
const ABOUT_ARCHITECTURE = /\b(architecture|overview|structured?|layers?|organi[sz]ed)\b/i;
const ABOUT_DEPENDENCIES = /\b(depend\w*|packages?|librar(y|ies))\b/i;

/** A framework that is not ours, whatever it returns. `architecture` and `dependencies` may be missing. */
export interface Callee {
  call(
    method: keyof ContextFramework & ('discover' | 'retrieve' | 'architecture' | 'dependencies'),
    argument?: unknown,
  ): Promise<unknown>;
}

function checked<Value>(schema: z.ZodType<Value>, value: unknown, subject: string): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0]!;
  throw new Error(`${subject}${path.map((part) => `.${String(part)}`).join('')}: ${message}`);
}

/** `methods` are the names of the framework's functions. */
export function checkedInfo(framework: unknown, methods: readonly string[]): SourceInfo {
  const schema = z.object({
    name: z.string().regex(/^[\w][\w.-]{0,39}$/, 'Use up to 40 letters, digits, dots and dashes'),
    version: z.string().min(1).max(40),
    description: z.string().min(1).max(300),
    capabilities: z.array(z.enum(CAPABILITIES)),
  });
  const info = checked(schema, framework, 'framework');
  const missing = ['discover', 'retrieve'].find((name) => !methods.includes(name));
  if (missing) throw new Error(`framework.${missing} is not a function`);
  return info;
}

/** Puts a task to a framework, and takes from its answer what is well-formed and within the budget. */
export async function consult(
  callee: Callee,
  { project }: Search,
  request: ContextRequest,
): Promise<Reply | undefined> {
  const roots = project.repositories.map(({ id, root }): ContextRoot => ({ repo: id, path: root }));
  if ((await callee.call('discover', roots)) === false) return undefined;
  const schema = z.array(
    z
      .object({
        repo: z.string().optional(),
        path: z.string().min(1).optional(),
        line: z.int().positive().optional(),
        text: z.string().min(1).optional(),
        kind: z.string().min(1).max(30).optional(),
        id: z.string().min(1).max(200).optional(),
        reasons: z.array(z.string()).min(1),
        confidence: z.number().min(0).max(1),
        stale: z.boolean().optional(),
      })
      .refine(({ path, text }) => path ?? text, 'Give a path or a text'),
  );
  const results = checked(schema, await callee.call('retrieve', request), 'retrieve()');
  for (const [method, topic] of [
    ['architecture', ABOUT_ARCHITECTURE],
    ['dependencies', ABOUT_DEPENDENCIES],
  ] as const) {
    if (topic.test(request.task)) results.push(...checked(schema, (await callee.call(method)) ?? [], `${method}()`));
  }

  let bytes = 0;
  const kept = results
    .sort((a, b) => b.confidence - a.confidence)
    .filter((result) => (bytes += Buffer.byteLength(JSON.stringify(result))) <= request.maxBytes);
  const findings = kept.map((result) => ({
    ...result,
    text: result.text && redactSecrets(result.text),
    reasons: result.reasons.slice(0, MAX_REASONS).map((reason) => clip(redactSecrets(reason), MAX_REASON_LENGTH)),
  }));
  const overrun = `It overran its ${request.maxBytes} bytes; ${kept.length} of its ${results.length} results were kept.`;
  return { findings, fellBack: kept.length < results.length ? overrun : undefined };
}

/** A framework that a user of the library hands over. It runs in their process. */
export function sourceOfFramework(framework: ContextFramework): Source {
  const members = framework as unknown as Record<string, ((argument?: unknown) => unknown) | undefined> | undefined;
  const info = checkedInfo(
    framework,
    ['discover', 'retrieve'].filter((name) => typeof members?.[name] === 'function'),
  );
  const callee: Callee = { call: async (method, argument) => members?.[method]?.(argument) };
  return { ...info, origin: 'user', ask: (search, request) => consult(callee, search, request) };
}
