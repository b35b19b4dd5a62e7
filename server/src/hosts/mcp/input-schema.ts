import * as z from 'zod';
import { loadOperation } from '../../engine/operations';
import type { Tool } from './tools';

/** Bounds that a model rarely meets. They are still checked, and the error names them. */
const UNSPOKEN = ['minLength', 'maxLength', 'maxItems', 'pattern', 'default', 'description'];

export interface ToolInput {
  validator: z.ZodObject;
  json: Record<string, unknown>;
}

/** The operation's own schema, cut down to the tool's fields. Any other field is refused. */
export async function inputOf(tool: Tool): Promise<ToolInput> {
  const { shape } = (await loadOperation(tool.operation)).input;
  // The operation's default would otherwise override the tool's preset.
  const fieldOf = (name: string): z.ZodType =>
    shape[name] instanceof z.ZodDefault ? z.optional(shape[name].unwrap()) : shape[name];
  const validator = z.strictObject(Object.fromEntries(Object.keys(tool.fields).map((name) => [name, fieldOf(name)])));
  const { $schema: _, ...json } = z.toJSONSchema(validator, {
    io: 'input',
    override({ jsonSchema }) {
      for (const keyword of UNSPOKEN) delete jsonSchema[keyword];
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.type === 'integer' && jsonSchema.exclusiveMinimum === 0) {
        // Gemini's schemas have no exclusive bounds.
        delete jsonSchema.exclusiveMinimum;
        jsonSchema.minimum = 1;
      }
    },
  });
  for (const [name, description] of Object.entries(tool.fields)) {
    const field = json.properties![name] as Record<string, unknown>;
    if (description) field.description = description;
    // Not every model's API takes a list of types. `diff` has one, and its text form can say all.
    if (Array.isArray(field.type) && field.type.includes('string')) field.type = 'string';
  }
  return { validator, json };
}
