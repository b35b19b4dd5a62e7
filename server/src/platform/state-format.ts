import { UserError } from '../model/errors';

/** The `formatVersion` of every JSON file in the state folder. */
export const STATE_FORMAT = 1;

export function isNewerFormat(value: unknown): boolean {
  const format = isJsonObject(value) ? value.formatVersion : undefined;
  return typeof format === 'number' && format > STATE_FORMAT;
}

export function refuseNewerFormat(value: unknown, path: string): void {
  if (!isNewerFormat(value)) return;
  const problem = `${path} has a newer format than this version reads, and was left alone.`;
  throw new UserError('state', problem, 'Upgrade AI Context Engine.');
}

export function isJsonObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Undefined unless the text is a JSON object. */
export function parseJsonObject(text: string | undefined): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text ?? 'null');
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** With its format, laid out for people and for diffs. */
export function formatStateFile(value: object): string {
  return `${JSON.stringify({ formatVersion: STATE_FORMAT, ...value }, null, 2)}\n`;
}
