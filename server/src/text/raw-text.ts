import { detectFormat } from './decode';

/** A file's bytes as a string with one character for each code unit, which turns back into the very same bytes. */
export interface RawText {
  text: string;
  encode(text: string): Buffer;
}

/** Undefined for what is not text. The byte-order mark is kept out of `text`. */
export function rawTextOf(bytes: Buffer): RawText | undefined {
  const format = detectFormat(bytes);
  if (!format) return undefined;
  const isWide = format.encoding.startsWith('utf-16');
  if (isWide && bytes.length % 2 !== 0) return undefined;
  const units = isWide ? 'utf16le' : 'latin1';
  const inOrder = (body: Buffer): Buffer => (format.encoding === 'utf-16be' ? Buffer.from(body).swap16() : body);
  return {
    text: inOrder(bytes.subarray(format.bomLength)).toString(units),
    encode: (text) => Buffer.concat([bytes.subarray(0, format.bomLength), inOrder(Buffer.from(text, units))]),
  };
}
