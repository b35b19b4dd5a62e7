import assert from 'node:assert/strict';
import fc from 'fast-check';
import { findWindows, pinWindow, spanOfLines } from '../../server/src/knowledge/evidence/windows';
import { parserFor } from '../../server/src/languages/parsers';

describe('a range', () => {
  for (const [language, path, comment] of [
    ['typescript', 'a.ts', '//'],
    ['python', 'a.py', '#'],
  ]) {
    it(`in ${language} is found wherever other lines push it, and lost when one of its own changes`, async () => {
      const parser = (await parserFor(language))!;
      const filler = fc.array(fc.constantFrom('', `${comment} note`, 'other()', 'x = [1, 2]'), { maxLength: 5 });
      const property = fc.property(
        filler,
        filler,
        fc.integer({ min: 1, max: 4 }),
        fc.nat(),
        (above, below, length, pick) => {
          const own = Array.from({ length }, (_, at) => `value${at} = limit - ${at}`);
          const syntax = parser.locate(path, own.join('\n'));
          const { fingerprint, window } = pinWindow(
            syntax,
            spanOfLines(syntax, { line: 1, endLine: length })!,
            undefined,
          );
          const find = (lines) =>
            findWindows(
              parser.locate(path, [...above, ...lines, ...below].join('\n')),
              fingerprint,
              window,
              undefined,
            ).map(({ line, endLine }) => [line, endLine]);
          assert.deepEqual(find(own), [[above.length + 1, above.length + length]]);
          assert.deepEqual(find(own.with(pick % length, `${own[pick % length]} * 2`)), []);
        },
      );
      fc.assert(property, { seed: 4, numRuns: 60 });
    });
  }
});
