import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { decodeText } from './decode';

/** A file's bytes as a string with one character for each code unit, which turns back into the very same bytes. */
export interface RawText {
  text: string;
  encode(text: string): Buffer;
}

/** Undefined for what is not text. The byte-order mark is kept out of `text`. */
export function rawTextOf(bytes: Buffer): RawText | undefined {
  const marked = getBOMEncoding(bytes);
  const isWide = marked === 'utf-16le' || marked === 'utf-16be';
  if (decodeText(bytes) === undefined || (isWide && bytes.length % 2 !== 0)) return undefined;
  const mark = bytes.subarray(0, isWide ? 2 : marked ? 3 : 0);
  const units = isWide ? 'utf16le' : 'latin1';
  const inOrder = (body: Buffer): Buffer => (marked === 'utf-16be' ? Buffer.from(body).swap16() : body);
  return {
    text: inOrder(bytes.subarray(mark.length)).toString(units),
    encode: (text) => Buffer.concat([mark, inOrder(Buffer.from(text, units))]),
  };
}
