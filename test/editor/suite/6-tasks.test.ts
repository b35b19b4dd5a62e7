import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { eventually, extension, openAt, replaceAndSave, rows, run, warnings } from './tools';

const SERVICE = 'api/src/services/orders.ts';
const operation = async (name, input) => (await extension()).server.run(name, input);

describe('tasks', () => {
  it('lists a task with check boxes that change it', async () => {
    await run('aiContext.startTask', 'Let buyers cancel');
    await operation('task.update', { kind: 'subtask', text: 'Add the route' });
    const [row] = await rows('tasks', 'Let buyers cancel');
    assert.equal(row.checkboxState, vscode.TreeItemCheckboxState.Unchecked);
    await row.node.checkbox.set(true);
    assert.equal((await rows('tasks', 'Let buyers cancel'))[0].checkboxState, vscode.TreeItemCheckboxState.Checked);
  });

  it('warns of an edit outside the scope, until the scope takes it in', async () => {
    const outside = () => warnings(SERVICE).filter(({ message }) => message.includes('outside the declared scope'));
    await operation('scope.declare', { targets: ['web/src/**'] });
    await replaceAndSave(SERVICE, 'import ', '// Cancelling starts here.\nimport ');
    await eventually(() => assert.equal(outside().length, 1));
    await operation('scope.declare', { targets: [SERVICE] });
    await eventually(() => assert.equal(outside().length, 0));
  });

  it('tells on hover why a symbol changed', async () => {
    await operation('change.record', { path: `${SERVICE}#placeOrder`, reason: 'Reserve stock first' });
    const { document, position } = await openAt(SERVICE, 'placeOrder(');
    const hovers = await run('vscode.executeHoverProvider', document.uri, position);
    assert.match(
      hovers.flatMap(({ contents }) => contents.map(({ value }) => value)).join('\n'),
      /Why it changed[^]*Reserve stock first/,
    );
  });

  it('serves the dashboard as a panel', async () => {
    assert.equal((await run('aiContext.showDashboard')).output.task.goal, 'Let buyers cancel');
    await run('workbench.action.closeAllEditors');
    await run('aiContext.pauseTask');
  });

  it('takes a double click on Resume for one', async () => {
    const [{ node }] = await rows('tasks');
    await run('aiContext.resumeTask', node);
    await run('aiContext.completeTask', node);
    assert.equal((await operation('task.status', {})).task.status, 'active');
    await run('aiContext.pauseTask');
  });
});
