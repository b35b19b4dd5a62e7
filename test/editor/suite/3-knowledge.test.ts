import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import * as vscode from 'vscode';
import { ask, eventually, extension, file, labels, openAt, replaceAndSave, run, warnings } from './tools';

const SERVICE = 'api/src/services/orders.ts';
const CLAIM = 'Delivery is free from 50 dollars.';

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
});
