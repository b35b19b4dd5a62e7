import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import * as vscode from 'vscode';
import { ask, eventually, extension, file, labels, openAt, quickFixAt, replaceAndSave, run, warnings } from './tools';

const SERVICE = 'api/src/services/orders.ts';
const CLAIM = 'Delivery is free from 50 dollars.';

async function quickFix(title) {
  const [{ range }] = warnings(SERVICE);
  const { command } = await quickFixAt(file(SERVICE), range, title);
  return run(command.command, ...command.arguments);
}

async function hoverAt(text) {
  const { document, position } = await openAt(SERVICE, text);
  const hovers = await run('vscode.executeHoverProvider', document.uri, position);
  return hovers.flatMap(({ contents }) => contents.map(({ value }) => value)).join('\n');
}

describe('Knowledge', () => {
  it('records a claim about the symbol at the cursor', async () => {
    await openAt(SERVICE, '5000');
    await run('aiContext.addKnowledge', undefined, CLAIM);
    await eventually(async () => assert.ok((await labels('knowledge')).includes(CLAIM)));
    assert.deepEqual(warnings(SERVICE), []);
  });

  it('warns at the evidence when a save changes it', async () => {
    await replaceAndSave(SERVICE, '5000', '7500');
    await eventually(() => assert.equal(warnings(SERVICE).length, 1));
    const [{ message, range, severity }] = warnings(SERVICE);
    assert.ok(message.includes(CLAIM));
    assert.equal(range.start.line, 3);
    assert.equal(severity, vscode.DiagnosticSeverity.Warning);
    assert.equal((await extension()).server.state.staleCount, 1);
  });

  it('lists it under @context /stale', async () => {
    assert.deepEqual((await ask('@context /stale')).metadata.references, [`${SERVICE}:4`]);
  });

  it('withdraws the warning when the code is restored', async () => {
    await replaceAndSave(SERVICE, '7500', '5000');
    await eventually(() => assert.deepEqual(warnings(SERVICE), []));
  });

  it('warns about an outside edit to a file that is not open', async () => {
    await run('workbench.action.closeAllEditors');
    const original = readFileSync(file(SERVICE).fsPath, 'utf8');
    writeFileSync(file(SERVICE).fsPath, original.replace('450', '900'));
    await eventually(() => assert.equal(warnings(SERVICE).length, 1));
    writeFileSync(file(SERVICE).fsPath, original);
    await eventually(() => assert.deepEqual(warnings(SERVICE), []));
  });

  it('shows the claim in a hover', async () => {
    assert.ok((await hoverAt('5000')).includes(`**Knowledge**: ${CLAIM}`));
  });

  it('shows the diff of a broken claim, and confirms it', async () => {
    await replaceAndSave(SERVICE, '450', '495');
    await eventually(() => assert.equal(warnings(SERVICE).length, 1));
    await quickFix('Show what changed');
    const { original, modified } = await eventually(() => {
      const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
      assert.ok(input instanceof vscode.TabInputTextDiff);
      return input;
    });
    const before = (await vscode.workspace.openTextDocument(original)).getText();
    assert.ok(before.includes('450'));
    assert.equal((await vscode.workspace.openTextDocument(modified)).getText(), before.replace('450', '495'));
    await quickFix('Still true');
    await eventually(() => assert.deepEqual(warnings(SERVICE), []));
  });

  it('edits a broken claim', async () => {
    await replaceAndSave(SERVICE, '495', '450');
    await eventually(() => assert.equal(warnings(SERVICE).length, 1));
    await run('aiContext.editKnowledge', warnings(SERVICE)[0].code, 'Delivery costs 4.50 below 50 dollars.');
    await eventually(() => assert.deepEqual(warnings(SERVICE), []));
    assert.ok((await labels('knowledge')).includes('Delivery costs 4.50 below 50 dollars.'));
  });

  it('retires a broken claim', async () => {
    await replaceAndSave(SERVICE, '450', '495');
    await eventually(() => assert.equal(warnings(SERVICE).length, 1));
    await quickFix('Retire');
    await eventually(() => assert.deepEqual(warnings(SERVICE), []));
    assert.equal((await labels('knowledge', 'Retired or superseded')).length, 1);
    await replaceAndSave(SERVICE, '495', '450');
  });

  it('records the selected lines', async () => {
    await openAt(SERVICE, '5000');
    vscode.window.activeTextEditor!.selection = new vscode.Selection(4, 0, 5, 0);
    const { id } = await run('aiContext.addKnowledge', undefined, 'Amounts are in cents.');
    const [{ evidence }] = (await (await extension()).server.run('knowledge.list', { id })).items;
    assert.equal(evidence[0].target, 'src/services/orders.ts:5');
  });

  it('records a decision, and shows it in its view and in a hover', async () => {
    await openAt(SERVICE, '5000');
    const alternatives = [{ option: 'By weight', rejectedBecause: 'Books have no weight here.' }];
    await run('aiContext.addDecision', undefined, { title: 'Flat fee', decision: 'One fee.', alternatives });
    assert.deepEqual(await labels('knowledge', 'Decisions', 'Flat fee'), ['One fee.', 'By weight', `${SERVICE}:4`]);
    assert.ok((await hoverAt('5000')).includes('**Decision**: Flat fee'));
  });

  it("records what the user's chat model proposes, if its evidence exists", async () => {
    const model = await vscode.extensions.all.find(({ id }) => id.endsWith('.stand-in'))!.activate();
    const entries = [
      {
        claim: 'Orders are kept in one table.',
        category: 'architecture',
        evidence: ['api:src/services/orders.ts#placeOrder'],
      },
      { claim: 'Refunds take a week.', category: 'business', evidence: ['refund.ts#refund'] },
    ];
    model.replies.push(`Here you are: ${JSON.stringify({ entries })}`);
    const { added, dropped } = await run('aiContext.proposeKnowledge', 'echo');
    assert.deepEqual([added.length, dropped.map(({ claim }) => claim)], [1, ['Refunds take a week.']]);
    assert.ok(model.prompts.pop().includes('5000'));
    await run('workbench.action.closeAllEditors');
  });

  it('warns about a dead reference in an instruction file, and offers its new name', async () => {
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
    const git = (...args) => execFileSync('git', [...identity, ...args], { cwd: file('api').fsPath });
    const notes = 'api/CLAUDE.md';
    writeFileSync(file('api/src/fees.ts').fsPath, 'export const FEES = { gift: 200 };\n');
    writeFileSync(file(notes).fsPath, 'Fees are listed in `src/fees.ts`.\n');
    git('add', 'CLAUDE.md', 'src/fees.ts');
    git('commit', '-m', 'List the fees');
    git('mv', 'src/fees.ts', 'src/charges.ts');
    git('commit', '-m', 'Rename the fees');
    await eventually(() => assert.equal(warnings(notes).length, 1));
    const { document } = await openAt(notes, 'src/fees.ts');
    const actions = await run('vscode.executeCodeActionProvider', document.uri, warnings(notes)[0].range, 'quickfix');
    await vscode.workspace.applyEdit(actions.find(({ title }) => title.startsWith('Change to')).edit);
    await document.save();
    assert.equal(document.getText(), 'Fees are listed in `src/charges.ts`.\n');
    await eventually(() => assert.deepEqual(warnings(notes), []));
  });
});
