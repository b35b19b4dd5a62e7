import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import {
  checkKnowledgeFreshness,
  createConstraint,
  createDecisionRecord,
  createKnowledgeEntry,
  supersedeDecision,
  writeKnowledgeWithConflictDetection,
} from '../../server/src/engine/library';
import { openInitialized, readJson } from '../tools/knowledge';
import { commitAll, git, useSandbox, writeFiles } from '../tools/sandbox';

const FEE = 'export function fee() {\n  return 5;\n}\n';
const evidence = ['fee'];

describe('entries', () => {
  const box = useSandbox();
  const open = (more = {}) => openInitialized(box.gitProject({ 'fee.ts': FEE, ...more }));

  it('needs evidence that exists, and imports all or nothing', async () => {
    const { root, project, record } = await open();
    await assert.rejects(record('nothing'), { code: 'not-found' });
    await assert.rejects(project.knowledgeAdd({ claim: 'A', evidence: [] }), { code: 'usage' });
    const line = JSON.stringify({ claim: 'It is five.', evidence });
    writeFiles(root, {
      'bad.jsonl': `${line}\n{"claim":"B","evidence":["gone"]}\nnonsense`,
      'good.jsonl': `\uFEFF${line}\r\n\r\n${line}\r\n`,
    });
    await assert.rejects(project.knowledgeImport({ file: 'bad.jsonl' }), /bad\.jsonl:2: .*gone.*\n.*bad\.jsonl:3/);
    assert.equal((await project.knowledgeList({ origin: 'person' })).total, 0);
    const { added, existing } = await project.knowledgeImport({ file: 'good.jsonl' });
    assert.deepEqual([added, existing], [1, 1]);
  });

  it('shows the diff, and is confirmed, edited and retired', async () => {
    const { project, record, replace, status, recordsDir } = await open();
    const id = await record('fee');
    replace('fee.ts', '5', '6');
    assert.equal((await checkKnowledgeFreshness(project)).stale, 1);
    const [{ before, after }] = (await project.knowledgeDiff({ id })).items;
    assert.deepEqual([before, after], [FEE.trim(), FEE.trim().replace('5', '6')]);
    assert.equal((await project.knowledgeConfirm({ id })).status, 'ACTIVE');
    replace('fee.ts', '6', '7');
    assert.equal((await project.knowledgeEdit({ id, category: 'business' })).status, 'STALE');
    assert.equal((await project.knowledgeEdit({ id, claim: 'It is seven.' })).status, 'ACTIVE');
    assert.equal(readJson(recordsDir, `knowledge/business/${id}.json`).claim, 'It is seven.');
    replace('fee.ts', 'fee() {\n  return 7', 'other() {\n  return 8');
    await assert.rejects(project.knowledgeConfirm({ id }), /fee\.ts#fee is gone/);
    await project.knowledgeRetire({ id });
    assert.equal(await status(id), 'RETIRED');
  });

  it('keeps independent claims, and links contradicting ones', async () => {
    const { project, entry, status, recordsDir } = await open();
    const first = await createKnowledgeEntry(project, { claim: 'It is five.', evidence });
    const rule = await createConstraint(project, { claim: 'Never raise it.', evidence });
    assert.deepEqual(await writeKnowledgeWithConflictDetection(project, { claim: 'it is  five', evidence }), {
      id: first.id,
      created: false,
      conflicts: [],
    });
    const second = await writeKnowledgeWithConflictDetection(project, { claim: 'It is six.', evidence });
    assert.deepEqual([await status(first.id), await status(rule.id)], ['STALE', 'ACTIVE']);
    assert.deepEqual(
      [(await entry(first.id)).contradictedBy, (await entry(second.id)).contradicts],
      [[second.id], [first.id]],
    );
    const history = fs
      .readdirSync(join(recordsDir, 'history'))
      .map((name) => fs.readFileSync(join(recordsDir, 'history', name)));
    assert.match(history.join(''), /knowledge-conflict/);
    await project.knowledgeRetire({ id: second.id });
    const third = await createKnowledgeEntry(project, { claim: 'It is pure.', evidence });
    assert.deepEqual(third.conflicts, [{ id: first.id, claim: 'It is five.', outcome: 'kept' }]);
    assert.equal(await status(first.id), 'ACTIVE');
  });

  it('is one entry when it is stated again, which confirms it', async () => {
    const { project, replace, status } = await open();
    const write = (claim) => writeKnowledgeWithConflictDetection(project, { claim, evidence });
    const [five, six] = [await write('It is five.'), await write('It is six.')];
    replace('fee.ts', 'return 5', 'return 2 + 3');
    assert.deepEqual(await write('It is five.'), {
      id: five.id,
      created: false,
      conflicts: [{ id: six.id, claim: 'It is six.', outcome: 'contradicted' }],
    });
    assert.deepEqual([await status(five.id), await status(six.id)], ['ACTIVE', 'STALE']);
  });

  it('is reference material on another branch', async () => {
    const { root, record, replace, entry } = await open();
    git(root, 'checkout', '--quiet', '-b', 'client/acme/next');
    const ids = [
      await record('fee', { scope: 'BRANCH' }),
      await record('fee', { client: 'acme', branch: 'client/acme*' }),
    ];
    const standing = () => Promise.all(ids.map((id) => entry(id).then(({ status, applies }) => [status, applies])));
    git(root, 'checkout', '--quiet', '-b', 'client/acme/old');
    replace('fee.ts', '5', '6');
    assert.deepEqual(await standing(), [
      ['ACTIVE', false],
      ['STALE', true],
    ]);
    git(root, 'checkout', '--quiet', 'main');
    assert.deepEqual(await standing(), [
      ['ACTIVE', false],
      ['ACTIVE', false],
    ]);
    assert.match((await entry(ids[1])).note!, /^Reference only.*acme.*this is main/);
  });

  it('keeps secrets out of claims and copies', async () => {
    const secret = `ghp_${'aB3x'.repeat(9)}`;
    const { record, recordsDir } = await open({ 'key.ts': `export function key() {\n  return '${secret}';\n}\n` });
    const id = await record('key', { claim: `It gives ${secret}.` });
    assert.ok(!JSON.stringify(readJson(recordsDir, `knowledge/modules/${id}.json`)).includes(secret));
  });

  it('keeps the inside of a private key out of the copy of a range', async () => {
    const inner = 'c2FtcGxlIG9ubHkgc2FtcGxlIG9ubHk';
    const key = ['BEGIN', 'END'].map((word) => `-----${word} PRIVATE KEY-----`).join(`\n${`${inner}\n`.repeat(3)}`);
    const { record, recordsDir } = await open({ 'sign.ts': `export const signer = \`${key}\`;\n` });
    const id = await record('sign.ts:3');
    assert.equal(readJson(recordsDir, `knowledge/modules/${id}.json`).evidence[0].text, '[redacted]');
  });

  describe('with share:', () => {
    const SHARE = { 'ai-context.yaml': 'share: .team' };

    it("travel with the code, and are never rewritten by a teammate's checks", async () => {
      const { root, record } = await open(SHARE);
      const id = await record('fee');
      await record('fee.ts', { private: true });
      assert.doesNotMatch(
        fs.readFileSync(join(root, `.team/knowledge/modules/${id}.json`), 'utf8'),
        /return 5|"status"/,
      );
      commitAll(root);
      git(root, 'clone', '--quiet', root, box.path('mate'));
      const mate = await openInitialized(box.path('mate'));
      mate.replace('fee.ts', '5', '6');
      await mate.project.refresh();
      assert.deepEqual(
        (await mate.project.knowledgeList({ origin: 'person' })).items.map((it) => [it.id, it.status]),
        [[id, 'STALE']],
      );
      assert.equal((await mate.project.knowledgeDiff({ id })).items[0].before, FEE.trim());
      assert.equal(git(mate.root, 'status', '--porcelain'), 'M fee.ts');
    });

    it('are reported and left alone when broken', async () => {
      const { root, project, record } = await open(SHARE);
      const id = await record('fee');
      const path = `.team/knowledge/modules/${id}.json`;
      const good = readJson(root, path);
      for (const [text, message] of [
        ['<<<<<<< ours\n{}\n=======\n{}\n>>>>>>> theirs\n', /merge markers/],
        [JSON.stringify({ ...good, evidence: [{ ...good.evidence[0], symbol: 1 }] }), /lacks fields/],
        [JSON.stringify({ ...good, formatVersion: 2 }), /newer format/],
      ] as const) {
        writeFiles(root, { [path]: text });
        const { total, problems } = await project.knowledgeList({ origin: 'person' });
        assert.equal(total, 0);
        assert.match(problems[0].message, message);
        await assert.rejects(record('fee'), message);
        assert.equal(fs.readFileSync(join(root, path), 'utf8'), text);
      }
    });

    it('are read by another project, and checked where it has the code', async () => {
      const shop = await open(SHARE);
      const id = await shop.record('fee');
      shop.replace('fee.ts', '5', '6');
      const config = 'share_from: [../shop/.team]';
      const far = await openInitialized(box.project({ 'ai-context.yaml': config, 'fee.ts': 'let other;' }, 'far'));
      assert.deepEqual(await far.entry(id).then((it) => [it.status, it.applies, it.source]), [
        'ACTIVE',
        false,
        'external',
      ]);
      await assert.rejects(far.project.knowledgeRetire({ id }), /another project/);
      const lost = await openInitialized(box.project({ 'ai-context.yaml': 'share_from: [../nowhere]' }, 'lost'));
      assert.match((await lost.project.knowledgeList()).problems[0].message, /nowhere does not exist/);
      const near = await openInitialized(
        box.project({ 'ai-context.yaml': `${config}\nrepositories: [{ id: shop, path: ../shop }]` }, 'near'),
      );
      assert.equal(await near.status(id), 'STALE');
    });

    it('are not written through a link that leaves the project', async () => {
      const { root, record } = await open(SHARE);
      fs.symlinkSync(box.project({}, 'elsewhere'), join(root, '.team'), 'junction');
      await assert.rejects(record('fee'), /leads out of the project/);
    });
  });

  describe('decisions', () => {
    const flat = {
      title: 'Flat fee',
      decision: 'One fee.',
      alternatives: [{ option: 'By weight', rejectedBecause: 'No scales.' }],
      evidence,
    };

    it('turn stale, and stay when superseded', async () => {
      const { project, replace } = await open();
      const { id } = await createDecisionRecord(project, flat);
      replace('fee.ts', '5', '6');
      assert.equal((await project.decisionList()).items[0].status, 'STALE');
      const next = await supersedeDecision(project, {
        id,
        title: 'By zone',
        decision: 'A fee for each zone.',
        evidence,
      });
      const links = (await project.decisionList()).items.map((it) => [it.status, it.supersededBy, it.supersedes]);
      assert.deepEqual(links, [
        ['SUPERSEDED', next.id, undefined],
        ['ACTIVE', undefined, [id]],
      ]);
      await assert.rejects(supersedeDecision(project, { ...flat, id }), /superseded already/);
      await assert.rejects(supersedeDecision(project, { ...flat, supersedes: id }), /superseded already/);
      await assert.rejects(supersedeDecision(project, flat as any), /Pass the id/);
    });

    it('are read from ADR files', async () => {
      const { project } = await open({
        'docs/adr/README.md': '# Records\n## Decision\nNone.',
        'docs/adr/0001-flat.md':
          '# 1. Flat fee\n\n## Status\n\nSuperseded by [2](0002-zones.md)\n\n## Context\n\nFew orders.\n\n## Decision\n\nOne fee.\n\n## Consequences\n\nSimple.',
        'docs/adr/0002-zones.md':
          '---\nstatus: accepted\n---\n# Zones\n## Context and Problem Statement\nFar orders lose money.\n## Considered Options\n* [Zones](zones.md) of the post\n* Weight\n## Decision Outcome\nChosen option: "Zones", see `fee.ts`.\n### Consequences\n* Good, fair\n## Pros and Cons of the Options\n### Weight\n* Good, because exact\n* Bad, because no scales',
      });
      const [old, zones, ...rest] = (await project.decisionList()).items;
      assert.deepEqual(
        [old.status, old.supersededBy, old.context, old.consequences, rest],
        ['SUPERSEDED', zones.id, 'Few orders.', ['Simple.'], []],
      );
      assert.deepEqual(
        [zones.title, zones.alternatives],
        ['Zones', [{ option: 'Weight', rejectedBecause: 'no scales' }]],
      );
      assert.equal((await project.decisionList({ target: 'fee' })).items[0].id, zones.id);
      await supersedeDecision(project, { ...flat, id: zones.id });
      assert.equal((await project.decisionList({ id: zones.id })).items[0].status, 'SUPERSEDED');
    });
  });
});
