import assert from 'node:assert/strict';
import fc from 'fast-check';
import { progressBar } from '../../../server/src/hosts/cli/progress-bar';
import { colourMarkdown, inert } from '../../../server/src/hosts/cli/terminal';

describe('terminal output', () => {
  it('holds no control character, and JSON keeps its meaning', () => {
    const property = fc.property(fc.string({ unit: 'binary-ascii' }), fc.string({ unit: 'binary' }), (a, b) => {
      const text = `${a}\x9b${b}`;
      assert.doesNotMatch(inert(text), /[^\P{Cc}\n\t]/u);
      assert.equal(JSON.parse(inert(JSON.stringify(text))), text);
    });
    fc.assert(property, { seed: 1 });
  });

  it('colours headings and code spans, but not fenced code or JSON lines', () => {
    assert.equal(colourMarkdown('# Title\n`a_b` \\*'), '\x1b[1mTitle\x1b[22m\n\x1b[36ma_b\x1b[39m *');
    for (const text of ['````py\n# `a`\n```\n# b\n````', '{"a":"`b`\\\\"}']) assert.equal(colourMarkdown(text), text);
  });

  it('draws a progress bar only once work has lasted, and erases it', () => {
    const written = [];
    let time = 0;
    const bar = progressBar({ write: (text) => written.push(text), columns: 80 }, () => time);
    bar.show({ phase: 'parse', done: 1, total: 4 });
    bar.clear();
    assert.deepEqual(written, []);
    time = 100;
    bar.show({ phase: 'parse', done: 2, total: 4 });
    bar.clear();
    assert.deepEqual(written, [`\r\x1b[2K${'█'.repeat(12)}${'░'.repeat(12)} Parsing 2/4`, '\r\x1b[2K']);
  });
});
