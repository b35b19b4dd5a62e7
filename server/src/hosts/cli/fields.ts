import { Argument, InvalidArgumentError, Option } from 'commander';
import type * as z from 'zod';

/** One field of an operation's input, as far as a command line cares. */
export interface Field {
  name: string;
  description: string;
  /** Of the value, or of each item of a list: `string`, `number`, `boolean`, `enum`, `object`, ... */
  type: string;
  list: boolean;
  required: boolean;
  choices?: string[];
  defaultValue?: unknown;
}

function fieldOf(name: string, schema: z.ZodType): Field {
  const field: Field = { name, description: '', type: '', list: false, required: true };
  for (let inner: z.core.$ZodType | undefined = schema; inner;) {
    const def: z.core.$ZodTypes['_zod']['def'] = (inner as z.core.$ZodTypes)._zod.def;
    field.description ||= (inner as z.ZodType).description ?? '';
    field.type = def.type;
    if (def.type === 'optional' || 'defaultValue' in def) field.required = false;
    if ('defaultValue' in def) field.defaultValue = def.defaultValue;
    if (def.type === 'enum') field.choices = Object.values(def.entries).map(String);
    if (def.type === 'array') field.list = true;
    if (def.type === 'union' && def.options.some((option) => option._zod.def.type === 'boolean'))
      field.type = 'switch-or-text';
    inner = 'innerType' in def ? def.innerType : 'element' in def ? def.element : 'in' in def ? def.in : undefined;
  }
  return field;
}

export function fieldsOf(schema: z.ZodObject): Field[] {
  return Object.entries(schema.shape).map(([name, field]) => fieldOf(name, field));
}

function parseValue({ type, choices }: Field, text: string): unknown {
  if (choices && !choices.includes(text)) throw new InvalidArgumentError(`Choose one of: ${choices.join(', ')}.`);
  if (type === 'number') {
    if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('Give a number.');
    return Number(text);
  }
  if (type !== 'object' && type !== 'record') return text;
  try {
    return JSON.parse(text);
  } catch {
    throw new InvalidArgumentError('Give a JSON object.');
  }
}

function parserOf(field: Field): (text: string, previous: unknown) => unknown {
  return (text, previous) =>
    field.list ? [...((previous as unknown[] | undefined) ?? []), parseValue(field, text)] : parseValue(field, text);
}

/** Defaults are only shown: the schema applies them. */
function helpOf({ description, choices, defaultValue }: Field): string {
  const shown = typeof defaultValue === 'number' || (typeof defaultValue === 'string' && defaultValue !== '');
  const notes = [choices && `One of: ${choices.join(', ')}.`, shown && `Default: ${defaultValue}.`];
  return [description, ...notes].filter(Boolean).join(' ');
}

function kebabCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

export function argumentFor(field: Field): Argument {
  const name = kebabCase(field.name) + (field.list ? '...' : '');
  return new Argument(field.required ? `<${name}>` : `[${name}]`, helpOf(field)).argParser(parserOf(field));
}

export function optionFor(field: Field): Option {
  const flag = kebabCase(field.name);
  if (field.type === 'switch-or-text') return new Option(`--${flag} [value]`, field.description);
  if (field.type === 'boolean') {
    return field.defaultValue === true
      ? new Option(`--no-${flag}`, `Do not ${field.description.replace(/^./, (letter) => letter.toLowerCase())}`)
      : new Option(`--${flag}`, field.description);
  }
  const value = `<${field.type === 'number' ? 'n' : 'value'}${field.list ? '...' : ''}>`;
  return new Option(`--${flag} ${value}`, helpOf(field)).argParser(parserOf(field)).makeOptionMandatory(field.required);
}
