import assert from 'node:assert/strict';
import { Codebase } from '../../server/src/graph/codebase';
import { Evaluator } from '../../server/src/graph/evaluator/evaluator';
import { combine } from '../../server/src/graph/evaluator/library-knowledge';
import { loadParser } from '../../server/src/languages/python/parser';

describe('Python', () => {
  let parse;
  before(async () => {
    const parser = await loadParser();
    parse = (text) => parser.parse('a.py', text);
  });

  const first = (text) => parse(text).outline.symbols[1];

  function valueOf(text) {
    const { code } = parse(text);
    const source = {
      repositories: [],
      packages: [],
      env: {},
      has: () => false,
      keys: () => [],
      read() {},
      code: () => code,
    };
    const codebase = new Codebase(source);
    const file = codebase.file('app:a.py');
    const evaluator = new Evaluator(codebase, file, combine([]));
    return evaluator.evaluate(file.exports.get('x'), evaluator.moduleFrame(file));
  }

  it('lists symbols with their range, signature and docstring', () => {
    const { symbols } = parse(`LIMIT = 3
class Cart(Base):
    size: int
    @property
    def total(
        self,  # é
    ) -> int:
        """In cents."""
        return 1
    # trailing
`).outline;
    assert.deepEqual(
      symbols.slice(1).map((it) => `${it.kind} ${it.qualifiedName} ${it.line}-${it.endLine} ${it.signature}`),
      [
        'constant LIMIT 1-1 LIMIT = 3',
        'class Cart 2-9 class Cart(Base)',
        'property Cart.size 3-3 size: int',
        'property Cart.total 4-9 def total(self) -> int',
      ],
    );
    assert.equal(symbols[4].doc, 'In cents.');
  });

  it('gives the same fingerprint whatever the layout', () => {
    const plain = first("def f(a, b='x'):\n  return a + 1, g(b)\n");
    const spread = first('def f(\n    a,\n    b="x",\n):\n    """Doc."""\n    # why\n    return ((a + 1), g(b,))\n');
    assert.equal(spread.fingerprint, plain.fingerprint);
  });

  it('gives another fingerprint for other code', () => {
    const bodies = [
      'a + b * c',
      '(a + b) * c',
      'a - b * c',
      'a, b',
      '[a, b]',
      'a is b',
      'a is not b',
      '"a"',
      'b"a"',
      'f"{a}"',
      'a(b)',
      'a[b]',
    ];
    const texts = [
      ...bodies.map((it) => `def f(): return ${it}`),
      'def f(a): pass',
      'def f(*a): pass',
      'async def f(a): pass',
      '@d\ndef f(a): pass',
      'def f():\n if a:\n  b\n  c',
      'def f():\n if a:\n  b\n c',
    ];
    assert.equal(new Set(texts.map((text) => first(text).fingerprint)).size, texts.length);
  });

  it('keeps the shape through a rename', () => {
    const [before, after] = [first('def f(a): return a'), first('def g(a): return a')];
    assert.equal(after.shape, before.shape);
    assert.notEqual(after.fingerprint, before.fingerprint);
  });

  it('reports the line of a syntax error', () => {
    assert.equal(parse('a = 1\ndef f(:\n  pass\n').outline.errorLine, 2);
  });

  it('keeps no secret', () => {
    const facts = parse(`import os
SECRET_KEY = "k3Jx9vQ2mZp7Lw4T"
key = os.getenv("DB_PASSWORD", "k3Jx9vQ2mZp7Lw4T")
class Settings:
    api_token: str = "k3Jx9vQ2mZp7Lw4T"
def connect(password: str = "k3Jx9vQ2mZp7Lw4T"): open(password="k3Jx9vQ2mZp7Lw4T")
`);
    assert.doesNotMatch(JSON.stringify(facts), /k3Jx9/);
  });

  it('lets the evaluator work out text, lists and late names', () => {
    assert.equal(valueOf('v = 1\nx = f"/v{v}" "/a"\nx += "/%s" % "b" + "/{}".format("c")'), '/v1/a/b/c');
    assert.deepEqual(valueOf('x = [f"/{n}" for n in ("a", "b")]').items, ['/a', '/b']);
    assert.deepEqual(valueOf('x = ["a"]\nx.append("b")\nx += ["c"]').items, ['a', 'b', 'c']);
    assert.equal(valueOf('def f(): return later\nlater = "a"\nx = f()'), 'a');
    assert.deepEqual(valueOf('x = "a"\nif unknown():\n  x = "b"').options, ['b', 'a']);
    assert.equal(valueOf('class A:\n  def __init__(self, p): self.p = p\nx = A(p="a").p'), 'a');
    assert.equal(valueOf('class A[T]:\n  p = "a"\nx = A[int]().p'), 'a');
  });

  it('takes a sum of many terms', () => {
    assert.equal(parse(`x = ${'f() + '.repeat(20_000)}1`).code.calls.length, 20_000);
  });
});
