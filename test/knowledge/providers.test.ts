import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import {
  AnthropicAnalysisProvider,
  AnthropicReflectionProvider,
  runInit,
  runRefresh,
} from '../../server/src/engine/library';
import { estimateTokens } from '../../server/src/text/tokens';
import { openInitialized } from '../tools/knowledge';
import { useSandbox } from '../tools/sandbox';

const SECRET = `ghp_${'aB3x'.repeat(9)}`;
const FILES = {
  'ai-context.yaml': 'exclude: [legacy]\nanalysis: { provider: anthropic, model: from-config }',
  'fee.ts': `export function fee() {\n  login('${SECRET}');\n  return 5;\n}\n`,
  'legacy/old.ts': 'export function hiddenAway() {}',
  '.env': 'HIDDEN_AWAY=1',
};
const GOOD = { claim: 'The fee is flat.', category: 'business', evidence: ['fee.ts#fee'], confidence: 0.7 };

describe('providers', () => {
  const box = useSandbox();
  let requests: any[];
  let reply: { status?: number; stop?: string; text?: string };
  let saved;
  const server = createServer((request, response) => {
    void json(request).then((body) => {
      requests.push({
        body,
        key: request.headers['x-api-key'] ?? request.headers.authorization?.replace('Bearer ', ''),
      });
      const content = [{ type: 'text', text: reply.text ?? '' }];
      const message = {
        id: 'msg_1',
        type: 'message',
        role: 'assistant',
        content,
        stop_reason: reply.stop ?? 'end_turn',
        usage: {},
      };
      response.writeHead(reply.status ?? 200, { 'content-type': 'application/json', 'retry-after-ms': '1' });
      response.end(
        JSON.stringify(reply.status ? { type: 'error', error: { type: 'api_error', message: 'No.' } } : message),
      );
    });
  });
  before(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  after(() => server.close().closeAllConnections());
  beforeEach(() => {
    [requests, reply, saved] = [[], { text: JSON.stringify({ entries: [GOOD] }) }, process.env];
    const kept = Object.entries(process.env).filter(([name]) => !/^ANTHROPIC_|^AI_CONTEXT_MODEL$/.test(name));
    const ANTHROPIC_BASE_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    process.env = { ...Object.fromEntries(kept), ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY: 'test-key' };
  });
  afterEach(() => void (process.env = saved));

  it("send nothing on a repository's word, nor on an edit, nor twice", async () => {
    const { project, replace } = await openInitialized(box.project(FILES));
    assert.match((await project.refresh()).warnings.join(), /analysis allow/);
    await assert.rejects(project.analysisRun(), { code: 'refused' });
    await project.analysisAllow();
    replace('fee.ts', 'return 5', 'return 6');
    await project.knowledgeList();
    assert.equal(requests.length, 0);
    assert.equal((await project.refresh()).analysis?.added.length, 1);
    assert.equal((await project.refresh()).analysis?.status, 'unchanged');
    await project.analysisRevoke();
    replace('fee.ts', 'return 6', 'return 7');
    await project.refresh();
    assert.deepEqual(
      requests.map(({ key, body }) => [key, body.model, body.output_config.format.type]),
      [['test-key', 'from-config', 'json_schema']],
    );
    const sent = JSON.stringify(requests[0].body);
    assert.ok(sent.includes('return 6') && !sent.includes(SECRET) && !/hidden_?away/i.test(sent));
  });

  it('keep to the token budget', async () => {
    const code = Array.from(
      { length: 300 },
      (_, at) => `export function step${at}() {\n  return step${at + 1}();\n}`,
    ).join('\n');
    const { project } = await openInitialized(box.project({ 'steps.ts': code }));
    const { instructions, context } = await project.analysisPreview({ maxTokens: 2000 });
    const tokens = estimateTokens(instructions + context);
    assert.ok(tokens > 1500 && tokens <= 2000, String(tokens));
  });

  it('have each proposal checked', async () => {
    const bad = [
      { ...GOOD, evidence: ['fee.ts#fee', 'legacy/old.ts'] },
      { ...GOOD, evidence: [] },
      { ...GOOD, category: 'constraints' },
      null,
    ];
    const analysisProvider = { name: 'mine', analyze: async () => [GOOD, ...bad] as any };
    const root = box.project(FILES);
    const { analysis } = await runInit({ root, instructions: false, analysisProvider });
    assert.deepEqual([analysis?.added.length, analysis?.dropped.length, requests.length], [1, 4, 0]);
    const { project, entry } = await openInitialized(root);
    const id = analysis!.added[0];
    assert.equal((await entry(id)).origin, 'model');
    await project.knowledgeRetire({ id });
    await runRefresh({ root, analysisProvider });
    assert.equal((await entry(id)).status, 'RETIRED');
  });

  it('say what went wrong, and leave the index whole', async () => {
    const { root, project } = await openInitialized(box.project(FILES));
    const cases = [
      [{ stop: 'refusal' }, /refused to answer/],
      [{ stop: 'max_tokens', text: '{"entries": [' }, /cut off/],
      [{ stop: 'schema_enforcement_failed', text: reply.text }, /not in the form/],
      [{ text: '{"claims": []}' }, /not in the form/],
      [{ status: 401 }, /did not accept the key/],
      [{ status: 529 }, /not available/],
      [{}, /no key/],
    ] as const;
    for (const [answer, message] of cases) {
      reply = answer;
      const analysisProvider = new AnthropicAnalysisProvider(Object.keys(answer).length ? {} : { apiKey: '' });
      const { warnings, analysis, symbols } = await runRefresh({ root, analysisProvider });
      assert.match(warnings.join(), message);
      assert.deepEqual([analysis?.status, symbols > 0], ['failed', true]);
    }
    assert.equal((await project.knowledgeList({ origin: 'model' })).total, 0);
  });

  it('answer each question of a reflection', async () => {
    const answer = { id: 'tested', answer: true, reason: 'A test covers it.', learned: [GOOD] };
    reply = { text: JSON.stringify({ answers: [answer, { ...answer, id: 'unasked' }] }) };
    const questions = ['tested', 'simple'].map((id) => ({ id, question: `Is it ${id}?` }));
    const answers = await new AnthropicReflectionProvider().reflect({ questions, context: `Used ${SECRET}` });
    assert.deepEqual(answers, [answer, { id: 'simple', answer: null, reason: 'The model gave no answer.' }]);
    assert.ok(!JSON.stringify(requests).includes(SECRET));
  });
});
