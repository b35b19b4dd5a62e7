import assert from 'node:assert/strict';
import { flowDiagram, tableDiagram } from '../../../client/src/diagram/diagrams';

const place = { repo: 'api', path: 'a.ts', line: 1 };
const chain = (access, ...names) => ({
  access,
  steps: names.map((name, index) => ({
    ...place,
    id: name,
    label: name,
    kind: index === names.length - 1 ? 'table' : 'symbol',
  })),
});

describe('diagrams', () => {
  it('join chains at shared steps, and keep a read apart from a write', () => {
    const { nodes, edges } = flowDiagram('a', [chain('read', 'a', 'b', 't'), chain('write', 'a', 'b', 't')], String);
    assert.deepEqual(
      nodes.map(({ label }) => label),
      ['a', 'b', 't'],
    );
    assert.deepEqual(
      edges.map(({ label }) => label),
      [undefined, 'writes', 'reads'],
    );
  });

  it('say when they are cut, and keep the writes', () => {
    const reads = Array.from({ length: 300 }, (_, index) => chain('read', `reader${index}`, 't'));
    const { nodes, note } = flowDiagram('t', [...reads, chain('write', 'writer', 't')], String);
    assert.equal(nodes[0].label, 'writer');
    assert.match(note!, /of 301 chains/);
  });

  it('point a foreign key at the table of the same repository', () => {
    const table = (repo, name, columns = []) => ({ ...place, repo, name, id: `${repo} ${name}`, columns, sources: [] });
    const column = { ...place, name: 'user_id', references: { table: 'users' } };
    const { edges } = tableDiagram([table('other', 'users'), table('api', 'users'), table('api', 'posts', [column])]);
    assert.deepEqual(edges, [{ from: 'api posts', to: 'api users', label: 'user_id' }]);
  });
});
