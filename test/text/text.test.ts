import assert from 'node:assert/strict';
import fc from 'fast-check';
import { decodeText } from '../../server/src/text/decode';
import { codeBlock, escapeMarkdown, inlineCode } from '../../server/src/text/markdown';
import { count } from '../../server/src/text/plural';
import { rawTextOf } from '../../server/src/text/raw-text';
import { estimateTokens } from '../../server/src/text/tokens';

describe('decodeText', () => {
  const text = 'const café = “1”;\nnext\n';
  const wide = (source: string) => Buffer.from(source, 'utf16le');
  const saved = {
    'UTF-8 with a byte-order mark': Buffer.from(`\ufeff${text}`),
    CRLF: Buffer.from(text.replaceAll('\n', '\r\n')),
    CR: Buffer.from(text.replaceAll('\n', '\r')),
    'UTF-16': wide(`\ufeff${text}`),
    'big-endian UTF-16': wide(`\ufeff${text}`).swap16(),
    'Windows-1252': Buffer.from('const caf\xe9 = \x931\x94;\nnext\n', 'latin1'),
  };
  for (const [name, bytes] of Object.entries(saved)) it(`reads ${name}`, () => assert.equal(decodeText(bytes), text));

  it('does not guess at UTF-16 without a mark', () => {
    assert.equal(decodeText(wide(text)), undefined);
  });

  it('gives back the bytes of any text that it hands out for editing', () => {
    const mark = fc.constantFrom([], [0xef, 0xbb, 0xbf], [0xff, 0xfe], [0xfe, 0xff]);
    const property = fc.property(mark, fc.uint8Array({ min: 1 }), (start, rest) => {
      const bytes = Buffer.from([...start, ...rest]);
      const raw = rawTextOf(bytes);
      return raw === undefined || raw.encode(raw.text).equals(bytes);
    });
    fc.assert(property, { seed: 1 });
  });

  it('tells binary data from an empty file', () => {
    assert.equal(decodeText(Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex')), undefined);
    assert.equal(decodeText(new Uint8Array()), '');
  });
});

describe('Markdown', () => {
  it('leaves ordinary text as it is', () => {
    for (const text of ['user_id in src/[id]/a.ts (2 < 3) & more', 'C:\\code\\shop', 'a #1 - b']) {
      assert.equal(escapeMarkdown(text), text);
    }
  });

  it('disarms markup and terminal controls', () => {
    assert.equal(escapeMarkdown('# [a](b)\n<img> *c* _d_\x1b'), '\\# [a\\](b) \\<img> \\*c\\* \\_d\\_');
  });

  it('fences code that holds backticks', () => {
    assert.equal(inlineCode('`a`'), '`` `a` ``');
    assert.equal(codeBlock('```\n', 'md'), '````md\n```\n````');
  });
});

describe('counting', () => {
  it('names amounts', () => {
    assert.deepEqual(
      [count(1, 'file'), count(12345, 'repository'), count(0, 'match')],
      ['1 file', '12,345 repositories', '0 matches'],
    );
  });

  it('never estimates the parts of a text below the whole', () => {
    const part = fc.string({ unit: 'binary' });
    fc.assert(
      fc.property(part, part, (a, b) => estimateTokens(a) + estimateTokens(b) >= estimateTokens(a + b)),
      { seed: 1 },
    );
  });
});
