import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join, relative, sep } from 'node:path';
import { Corpus } from '../../server/src/memory/corpus';
import { indexed } from '../tools/indexed';
import { useSandbox, writeFiles } from '../tools/sandbox';

const SECRET = 'qwd7kfzmb3xtpv';

describe('secrets and the state', () => {
  const box = useSandbox();
  const stateFiles = () =>
    fs
      .readdirSync(box.stateHome, { recursive: true, encoding: 'utf8' })
      .map((name) => join(box.stateHome, name))
      .filter((path) => fs.statSync(path).isFile());
  const holding = (text) => stateFiles().filter((path) => fs.readFileSync(path, 'latin1').includes(text));

  it('stores no value that only its neighbour gives away', async () => {
    const engine = await indexed(box, {
      'sign.ts': `export const signed = request.setHeader('X-Api-Key', '${SECRET}');\n`,
      'settings.py': `LOGIN = connect(os.getenv("DB_PASSWORD", "${SECRET}"))\n`,
      'ai-context.yaml': `project:\n  commands: { test: API_TOKEN=${SECRET} npm test }\nenv: { DB_PASSWORD: ${SECRET} }\n`,
    });
    await engine.run('knowledge.add', { claim: 'Requests are signed.', evidence: ['sign.ts', 'LOGIN'] });
    assert.notDeepEqual(holding('DB_PASSWORD'), []);
    assert.deepEqual(holding(SECRET), []);
  });

  it('forgets a file that is excluded later, and keeps the claim on it', async () => {
    const engine = await indexed(box, { 'private/deal.ts': "export const TERMS = 'quillmoth';\n" });
    const { id } = await engine.run('knowledge.add', { claim: 'Terms are fixed.', evidence: ['TERMS'] });
    writeFiles(engine.project.root, { 'ai-context.yaml': 'exclude: [private]\n' });
    const { items } = await engine.run('knowledge.list', {});
    assert.ok(items.some((it) => it.id === id));
    assert.deepEqual(holding('quillmoth'), []);
  });

  it('cleans what an earlier release stored', async () => {
    const engine = await indexed(box, { 'pod.yaml': 'password: <PLACE>\n' });
    const { id } = await engine.run('knowledge.add', { claim: 'The pod signs in.', evidence: ['pod.yaml'] });
    const { recordsDir } = await engine.state();
    for (const path of holding('<PLACE>').filter((it) => it.endsWith(`${id}.json`)))
      fs.writeFileSync(path, fs.readFileSync(path, 'utf8').replace('<PLACE>', SECRET));
    const [date, text] = ['2026-01-05T10:00:00.000Z', `<password>${SECRET}</password>`];
    const about = { project: 'shop', agent: 'codex', conversation: 'c', files: [], code: [], keys: [] };
    const corpus = new Corpus(join(recordsDir, 'memory'));
    corpus.write({
      ...about,
      id: 'a1',
      kind: 'conversation',
      date,
      title: text,
      messages: [{ role: 'user', time: date, text }],
    });
    await corpus.sync();
    corpus.close();
    fs.rmSync(join(recordsDir, 'metadata/redaction.json'));
    const folders = new Set(holding(SECRET).map((path) => relative(recordsDir, path).split(sep)[0]));
    assert.deepEqual([...folders].sort(), ['knowledge', 'memory']);

    const { items } = await engine.run('knowledge.list', {});
    assert.equal(items.find((it) => it.id === id)?.status, 'ACTIVE');
    assert.deepEqual(holding(SECRET), []);
    assert.notDeepEqual(holding('<password>[redacted]</password>'), []);
  });
});
