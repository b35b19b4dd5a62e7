import assert from 'node:assert/strict';
import { createServer } from 'node:http';
import { setConsent } from '../../server/src/knowledge/providers/consent';
import { classify, sentencesOf } from '../../server/src/memory/intents/classify';
import { useSandbox } from '../tools/sandbox';
import { claudeLog, shopWithLogs } from './logs';

describe('statements in memory', function () {
  const box = useSandbox();

  async function discussed(...days: string[][]) {
    const shop = await shopWithLogs(box, (root) =>
      Object.fromEntries(
        days.map((turns, at) => [`.claude/projects/p/${at}.jsonl`, claudeLog(root, turns, { day: at + 1 })]),
      ),
    );
    await shop.imported();
    const list = async (filter = {}) => (await shop.engine.run('memory.intents', filter)).items.reverse();
    return { ...shop, list };
  }

  it('labels each type, and leaves the unclear alone', () => {
    const examples = {
      intent: 'We need to export invoices as PDF.',
      assumption: 'I assume that ids are never reused.',
      question: 'Does the queue keep its order?',
      why: 'It retries because the gateway drops requests.',
      argue: 'A table is simpler, but it needs a migration.',
      decision: 'We chose SQLite for the cache.',
      insight: 'It turns out that the clock runs behind.',
      outcome: 'I fixed the rounding of refunds.',
      result: 'The export took 40 ms.',
    };
    for (const [type, text] of Object.entries(examples)) assert.equal(classify(text, 'assistant'), type, text);
    const unclear = [
      "We haven't decided on a database.",
      'If we chose SQLite, backups are files.',
      'Would you like me to go on?',
      'The file has two parts.',
    ];
    for (const text of unclear) assert.equal(classify(text, 'assistant'), undefined, text);
    assert.deepEqual(
      sentencesOf(
        '- **We chose cents** for money. It is exact, e.g. in sums.\n```\nWe chose floats in this code.\n```',
      ),
      ['We chose cents for money.', 'It is exact, e.g. in sums.'],
    );
  });

  it('links statements, and moves their states on', async () => {
    const { list } = await discussed(
      [
        'Add a gift note to each order.',
        'We chose Redis for the session cache. I assume the invoice export takes under 100 ms.',
      ],
      ['Add retries to the payment webhook.', 'I added retries to the payment webhook.'],
      ['We decided to use SQLite for the session cache instead.', 'The invoice export took 2.5 s.'],
      ['Go on.', 'It turns out that the invoice export loads every order.'],
    );
    const summary = (await list()).map(({ type, state, flags, links }) =>
      [type, state, ...flags, ...links.map((it) => it.type)].join(' '),
    );
    assert.deepEqual(summary, [
      'intent proposed unresolved',
      'decision superseded superseded',
      'assumption contradicted contradicted',
      'intent done results_in',
      'outcome done',
      'decision active supersedes',
      'result done contradicts',
      'insight active researched derived_from',
    ]);
  });

  it('promotes a statement only when asked, with its code as evidence', async () => {
    const { engine, list } = await discussed(
      ['We decided that `cartTotal` returns cents.'],
      ['We decided to meet on Mondays.'],
    );
    const [cents, mondays] = await list();
    assert.equal((await engine.run('decision.list', {})).total, 0);
    assert.deepEqual((await engine.run('memory.promote', { id: cents!.id })).evidence, ['src/cart.ts#cartTotal']);
    assert.equal((await engine.run('decision.list', {})).items[0]!.decision, cents!.text);
    await assert.rejects(engine.run('memory.promote', { id: mondays!.id }), /--evidence/);
    await engine.run('memory.promote', { id: mondays!.id, as: 'knowledge', evidence: ['src/cart.ts'] });
    assert.ok((await engine.run('knowledge.list', {})).items.some(({ claim }) => claim === mondays!.text));
  });

  it('takes the evidence for a decision from the edits that followed it', async () => {
    const { engine, list } = await discussed([
      'We decided to keep all money in cents.',
      'Noted.',
      'Now go through the code and apply that everywhere.',
      'Edited src/cart.ts.',
    ]);
    const [cents] = await list({ type: 'decision' });
    assert.deepEqual((await engine.run('memory.promote', { id: cents!.id })).evidence, ['src/cart.ts']);
  });

  it('lets an allowed provider label the rest', async () => {
    const { engine, list } = await discussed(['Postgres it is, for the ledger.']);
    const server = createServer(async (request, response) => {
      const [id] = JSON.parse(Buffer.concat(await request.toArray()).toString()).messages[0].content.split(' ');
      const content = [{ type: 'text', text: JSON.stringify({ labels: [{ id, type: 'decision' }] }) }];
      response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify({ content, stop_reason: 'end_turn' }));
    });
    await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
    const standIn = {
      ANTHROPIC_BASE_URL: `http://127.0.0.1:${(server.address() as any).port}`,
      ANTHROPIC_API_KEY: 'dummy',
      ANTHROPIC_CUSTOM_HEADERS: '',
    };
    const saved = process.env;
    process.env = { ...saved, ...standIn };
    try {
      await assert.rejects(engine.run('memory.refine', {}), /nothing was sent/);
      setConsent(await engine.state(), true);
      assert.deepEqual(await engine.run('memory.refine', {}), { sent: 1, labelled: 1 });
      assert.deepEqual(
        (await list()).map(({ type, labelledBy }) => [type, labelledBy]),
        [['decision', 'model']],
      );
    } finally {
      process.env = saved;
      server.close().closeAllConnections();
    }
  });
});
