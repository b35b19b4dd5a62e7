import assert from 'node:assert/strict';
import { manifest } from '../tools/indexed';
import { useSandbox } from '../tools/sandbox';
import { type Reviewable, reviewable } from './reviewing';

const FILES = {
  'package.json': manifest('express'),
  'exporter.py': `
    class Exporter:
        def export(self, rows):
            return [self.format_row(row) for row in rows]

        def format_row(self, row):
            return str(row)
  `,
  'sheets.py': `
    from exporter import Exporter

    class Sheet(Exporter):
        def format_row(self, row):
            return ','.join(row)
  `,
  'importer.js': `
    export class Importer {
      run(row) {
        return this.prepareRow(row);
      }

      prepareRow(row) {
        return row;
      }
    }
  `,
  'members.js': `
    import { Importer } from './importer.js';

    export class Members extends Importer {
      prepareRow(row) {
        return { ...row, email: row.email.toLowerCase() };
      }
    }
  `,
};
const IN_PYTHON = ['format_row', 'render_row'];
const IN_SCRIPT = ['prepareRow', 'cleanRow'];

describe('a method and its override', () => {
  const box = useSandbox();
  let findings: Reviewable['findings'];

  beforeEach(async () => {
    ({ findings } = await reviewable(box, FILES));
  });

  it('come apart where only the base is renamed', async () => {
    assert.deepEqual(await findings({ 'exporter.py': IN_PYTHON, 'importer.js': IN_SCRIPT }), [
      'error broken-reference Members.prepareRow @ members.js',
      'error broken-reference Sheet.format_row @ sheets.py',
    ]);
  });

  it('may be meant to where only the override is', async () => {
    assert.deepEqual(await findings({ 'sheets.py': IN_PYTHON, 'members.js': IN_SCRIPT }), [
      'warning broken-reference Members.cleanRow @ members.js',
      'warning broken-reference Sheet.render_row @ sheets.py',
    ]);
  });

  it('stay together where both are, and where the base still calls the old name', async () => {
    const both = {
      'exporter.py': IN_PYTHON,
      'sheets.py': IN_PYTHON,
      'importer.js': IN_SCRIPT,
      'members.js': IN_SCRIPT,
    };
    assert.deepEqual(await findings(both), []);
    const delegating = 'def format_row(self, row):\n        return self.render_row(row)\n\n    def render_row(';
    assert.deepEqual(await findings({ 'exporter.py': ['def format_row(', delegating] }), []);
  });
});
