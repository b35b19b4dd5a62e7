import { isUtf8 } from 'node:buffer';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/**
 * A file's text with `\n` line ends: by its byte-order mark, or else as UTF-8, or else as Windows-1252.
 * Undefined for binary data, which UTF-16 without a mark cannot be told from.
 */
export function decodeText(bytes: Uint8Array): string | undefined {
  const text = legacyHookDecode(bytes, isUtf8(bytes) ? 'utf-8' : 'windows-1252');
  if (isBinary(text)) return undefined;
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

/** As in git: a NUL this early marks a file as binary. */
function isBinary(text: string): boolean {
  return text.slice(0, 8000).includes('\0');
}
