import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { parseConfig } from '../../server/src/project/config';
import { CONFIG_SHAPE } from '../../server/src/project/config-shape';

describe('ai-context.yaml', () => {
  it('is described by the shipped schema', () => {
    const {
      $schema: _,
      title,
      ...shape
    } = JSON.parse(fs.readFileSync(join(__dirname, '../../schemas/ai-context.schema.json'), 'utf8'));
    assert.equal(title, 'ai-context.yaml');
    assert.deepEqual(shape, CONFIG_SHAPE);
  });

  it('is read as people type it', async () => {
    const { config, repositories } = await parseConfig(
      [
        'Project: { name: 2024, tokenBudget: 4_000, off-limits: [./db/**] }',
        'repositories: [{ path: ..\\shop-web\\, branch_policy: Dev-Only }, { path: . }]',
        'exclude: [src\\legacy]',
        'env: { PORT: 080 }',
        'analysis:',
      ].join('\n'),
    );
    assert.deepEqual(config, {
      name: '2024',
      commands: {},
      keyPaths: {},
      offLimits: ['/db/**'],
      conventions: [],
      documents: [],
      practices: {},
      review: { rules: {}, accept: [], onStop: true },
      rules: [],
      shareFrom: [],
      tokenBudget: 4000,
      exclude: ['src/legacy'],
      env: { PORT: '080' },
      analysis: { provider: 'heuristic' },
    });
    assert.deepEqual(repositories, [
      { id: 'shop-web', path: '../shop-web', branchPolicy: 'dev-only' },
      { id: 'root', path: '.' },
    ]);
  });

  it('may be empty', async () => assert.equal((await parseConfig('# nothing\n')).config.tokenBudget, 8000));

  const mistakes = {
    'project:\n\tname: a': /:2: .*Indent with spaces/,
    '\nexcludes: [a]': /:2: .*Did you mean "exclude"/,
    'project:\n  name:\u00a0a\n  token_budget: 100': /:2: .*no-break space/,
    'exclude: legacy': /:1: .*must be a list/,
    'exclude:\n  - *.log': /:2: .*quotes/,
    'exclude:\n  - !keep': /:2: .*quotes/,
    'project:\n  token_budget: lots': /:2: .*whole number/,
    'repositories:\n  - { id: a }': /:2: .*no "path"/,
    'repositories:\n  - { id: a, path: a }\n  - { id: a, path: b }': /:3: Two repositories/,
    'repositories:\n  - { id: "a:b", path: a }': /:2: .*colons/,
    'share: ../elsewhere': /:1: .*inside the project/,
  };
  for (const [text, message] of Object.entries(mistakes)) {
    it(`names the line and the remedy for ${JSON.stringify(text)}`, () =>
      assert.rejects(parseConfig(text), {
        code: 'configuration',
        message: new RegExp(`^ai-context\\.yaml${message.source}`),
      }));
  }
});
