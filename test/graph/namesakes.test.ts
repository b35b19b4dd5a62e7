import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

const SHED = {
  'package.json': manifest('express', 'pg'),
  'schema.sql': 'CREATE TABLE tools (id int); CREATE TABLE loans (id int);',
  'models/Tool.js': `
    const pool = new (require('pg').Pool)();

    module.exports = class Tool {
      sharpenBlade() { return pool.query('UPDATE tools SET id = 1'); }
      static retire() { return pool.query('DELETE FROM tools'); }
    };
  `,
  'models/Loan.js': `
    const pool = new (require('pg').Pool)();

    module.exports = class Loan {
      static retire() { return pool.query('DELETE FROM loans'); }
    };
  `,
};

describe('a call that only its name explains', () => {
  const box = useSandbox();
  const traceOf = async (statement: string, target = 'POST /work') => {
    const app = `require('express')().post('/work', ({ thing, registry }) => { ${statement} });`;
    const { engine } = await questionsAbout(box, { ...SHED, 'app.js': app });
    const { items, complete } = await engine.run('trace', { target, access: 'write' });
    return { chains: items.map(({ steps, certainty }) => [steps[0].name, steps.at(-1).name, certainty]), complete };
  };

  it('is followed as a guess, where one method has that name', async () => {
    assert.deepEqual(await traceOf('thing.sharpenBlade()'), {
      chains: [['POST /work', 'tools', 'inferred']],
      complete: false,
    });
  });

  it('is no blind spot where the trace has a sure write as well', async () => {
    const { chains, complete } = await traceOf("require('./models/Loan').retire(); thing.sharpenBlade()");
    assert.deepEqual([chains.map(([, table]) => table), complete], [['loans', 'tools'], true]);
  });

  it('is followed from the table up, too', async () => {
    const { chains } = await traceOf('thing.sharpenBlade()', 'table:tools');
    assert.deepEqual(chains[0], ['POST /work', 'tools', 'inferred']);
  });

  it('leads to the class that its receiver is named after', async () => {
    const { chains } = await traceOf('registry.models.Loan.retire()');
    assert.deepEqual(chains, [['POST /work', 'loans', 'inferred']]);
  });

  it('is a blind spot where several methods have the name', async () => {
    assert.deepEqual(await traceOf('thing.retire()'), { chains: [], complete: false });
  });

  it("is not followed on a library's value", async () => {
    const { chains } = await traceOf("require('grinder').connect().sharpenBlade()");
    assert.deepEqual(chains, []);
  });
});
