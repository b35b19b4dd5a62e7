import { isUtf8 } from 'node:buffer';

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252';

/** How a file was saved. `bomLength` bytes come before its text. */
export interface TextFormat {
  encoding: Encoding;
  bomLength: number;
}

/** As in git: a NUL this early marks a file as binary. */
const SNIFF_BYTES = 8000;

/** Undefined for binary data. Bytes that are not valid UTF-8 are taken to be Windows-1252. */
export function detectFormat(bytes: Uint8Array): TextFormat | undefined {
  if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) return { encoding: 'utf-8', bomLength: 3 };
  if (bytes[0] === 0xff && bytes[1] === 0xfe) {
    const isUtf32 = bytes[2] === 0 && bytes[3] === 0;
    return isUtf32 ? undefined : { encoding: 'utf-16le', bomLength: 2 };
  }
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return { encoding: 'utf-16be', bomLength: 2 };
  const head = bufferOf(bytes).subarray(0, SNIFF_BYTES);
  if (head.includes(0)) {
    if (bytes.length % 2 !== 0) return undefined;
    if (isMostlyAscii16(head, 0)) return { encoding: 'utf-16le', bomLength: 0 };
    return isMostlyAscii16(head, 1) ? { encoding: 'utf-16be', bomLength: 0 } : undefined;
  }
  return { encoding: isUtf8(bytes) || isDamagedUtf8(bytes) ? 'utf-8' : 'windows-1252', bomLength: 0 };
}

/** A file's text with `\n` line ends, however it was saved; undefined for binary data. */
export function decodeText(bytes: Uint8Array): string | undefined {
  const format = detectFormat(bytes);
  if (!format) return undefined;
  const body = bufferOf(bytes).subarray(format.bomLength);
  const text = format.encoding === 'utf-8' ? body.toString() : decodeOther(body, format.encoding);
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

/** A view of the same memory. */
export function bufferOf(bytes: Uint8Array): Buffer {
  return Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

function decodeOther(body: Buffer, encoding: Encoding): string {
  // Without `stream`, some Node releases read Windows-1252 as Latin-1 and lose its quotes and dashes.
  return new TextDecoder(encoding).decode(body, { stream: true });
}

/** A stray byte among well-formed multi-byte characters should not turn all of them into mojibake. */
function isDamagedUtf8(bytes: Uint8Array): boolean {
  const unusual = bufferOf(bytes)
    .toString()
    .replace(/[ -~\s]+/g, '');
  return unusual.replaceAll('\ufffd', '').length * 2 > unusual.length;
}

function isMostlyAscii16(head: Buffer, lowByte: 0 | 1): boolean {
  let printable = 0;
  for (let at = 0; at + 1 < head.length; at += 2) {
    const low = head[at + lowByte] ?? 0;
    if (head[at + 1 - lowByte] !== 0) continue;
    if (low < 9) return false;
    printable++;
  }
  return printable >= Math.max(2, head.length * 0.35);
}
