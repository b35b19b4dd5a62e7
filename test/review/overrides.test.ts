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

describe("a method that is deleted from a class with a library's base", () => {
  const box = useSandbox();

  it('leaves a blind spot where it is still called, unless it called the base', async () => {
    const { change, engine } = await reviewable(box, {
      'kilns.py': `
        from controllers import Device

        class Kiln(Device):
            def vent(self):
                return 'open'

            def stop(self):
                return super().stop()

            def heat(self):
                return 1200
      `,
      'studio.py': `
        from kilns import Kiln

        def cool():
            kiln = Kiln()
            kiln.vent()
            kiln.stop()
      `,
    });
    change({
      'kilns.py': [
        "    def vent(self):\n        return 'open'\n",
        '',
        '    def stop(self):\n        return super().stop()\n',
        '',
      ],
    });
    const { items, blindSpots } = await engine.run('review', {});
    assert.deepEqual(items, []);
    assert.deepEqual(
      blindSpots.map(({ name, path, line }) => `${name} ${path}:${line}`),
      ['vent studio.py:5'],
    );
  });
});
