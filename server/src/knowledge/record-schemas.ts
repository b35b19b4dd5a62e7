import * as z from 'zod';
import { KNOWLEDGE_CATEGORIES, ORIGINS, SCOPE_KINDS } from '../model/knowledge';
import { SURFACE_KINDS } from '../model/node-kinds';

const text = z.string();
const texts = z.array(text);

function evidenceSchema(): z.ZodType {
  const symbolMark = z.object({ name: text, qualifiedName: text, kind: text, shape: text, existing: text });
  const fileMark = z.object({ shape: text, lead: text, existing: text });

  const pinned = z.object({
    repo: text,
    path: text,
    target: text,
    fingerprint: text,
    line: z.int(),
    endLine: z.int(),
    commit: text.regex(/^[0-9a-f]{7,64}$/).optional(),
    callees: z.object({}).optional(),
  });

  return z.discriminatedUnion('kind', [
    pinned.extend({ kind: z.literal('symbol'), symbol: symbolMark, signature: text }),
    pinned.extend({ kind: z.literal('file'), file: fileMark }),
    pinned.extend({
      kind: z.literal('range'),
      file: fileMark,
      window: z.object({ head: text, length: z.int() }),
      within: symbolMark.optional(),
    }),
    pinned.extend({
      kind: z.literal('route'),
      method: text,
      pattern: text,
      middleware: texts,
      guards: texts.optional(),
    }),
    pinned.extend({ kind: z.literal('entry'), entry: z.enum(SURFACE_KINDS), name: text, guards: texts }),
    pinned.extend({
      kind: z.enum(['table', 'column']),
      table: text,
      columns: z.record(text, z.object({ traits: text })),
    }),
  ]);
}

/** A derived entry's file is only a view, whose evidence is not pinned. */
function pinnedRecord(fields: z.ZodRawShape): z.ZodType {
  const common = z.object({
    id: text,
    scope: z.union([
      z.object({ kind: z.enum(['PROJECT', 'REPOSITORY']) }),
      z.object({ kind: z.enum(SCOPE_KINDS), branch: text.min(1) }),
    ]),
    supersedes: texts.optional(),
    contradicts: texts.optional(),
    contradictedBy: texts.optional(),
  });

  return z.discriminatedUnion('origin', [
    common.extend({ ...fields, origin: z.literal('derived'), evidence: z.array(z.unknown()).min(1) }),
    common.extend({
      ...fields,
      origin: z.enum(ORIGINS).exclude(['derived']),
      evidence: z.array(evidenceSchema()).min(1),
    }),
  ]);
}

// Lazy, since most runs only ask whether a record has changed.
export const knowledgeSchema = z.lazy(() =>
  pinnedRecord({
    claim: text,
    category: z.enum(KNOWLEDGE_CATEGORIES),
    confidence: z.number(),
  }),
);

export const decisionSchema = z.lazy(() =>
  pinnedRecord({
    title: text,
    decision: text,
    context: text,
    consequences: texts,
    alternatives: z.array(z.object({ option: text, rejectedBecause: text })),
  }),
);
