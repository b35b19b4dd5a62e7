import assert from 'node:assert/strict';
import { renderAnswer } from '../../server/src/retrieval/answer/render';
import { estimateTokens } from '../../server/src/text/tokens';
import { dedented, questionsAbout } from '../tools/questions';
import { useSandbox } from '../tools/sandbox';

const filler = Array.from({ length: 200 }, (_, at) => `export function step${at}() {\n  return ${at} * 2;\n}\n`).join(
  '\n',
);
const notifier = (name: string) => `
  export class ${name}Notifier {
    formatMessage(text: string) {
      return text.trim();
    }

    deliver(text: string) {
      return this.formatMessage(text);
    }
  }
`;
const FILES = {
  'src/steps.ts': `${filler}\nexport function parcelFee(grams: number) {\n\tconst freeWeight = 500;\n\treturn grams > freeWeight ? 4 : 0;\n}\n`,
  'src/notify/pager.ts': notifier('Pager'),
  'src/notify/radio.ts': notifier('Radio'),
  'settings.yaml': 'free_weight: 500\n',
  'README.md': 'Call `parcelFee` for the price.\n',
};

describe('an answer with source', () => {
  const box = useSandbox('suite');
  let ask;
  before(async () => {
    const { engine } = await questionsAbout(box, FILES);
    ask = (task, more = {}) => engine.run('query', { task, source: true, ...more });
  });

  it('finds the passage in a long file, with its lines as they are on disk', async () => {
    const [{ path, excerpts }] = (await ask('raise the free weight of a parcel', { maxTokens: 300 })).items;
    const lines = dedented(FILES[path]).split('\n');
    assert.ok(excerpts.some(({ text }) => text === '\tconst freeWeight = 500;'));
    for (const { line, text } of excerpts) assert.equal(text, lines[line - 1]);
  });

  it('keeps to any budget', async () => {
    for (const maxTokens of [20, 90, 350, 1000, 4000])
      assert.ok(estimateTokens(renderAnswer(await ask('double each step', { maxTokens }))) <= maxTokens);
  });

  it('gives little more than the symbol that is asked for by name, and all its uses', async () => {
    const { approxTokens, uses } = await ask('parcelFee');
    assert.ok(approxTokens < 300, String(approxTokens));
    assert.deepEqual(
      uses.map(({ total, places }) => [total, places.map(({ path }) => path)]),
      [[2, ['src/steps.ts', 'README.md']]],
    );
  });

  it('finds every spelling of the name that plain words make', async () => {
    const [{ places }] = (await ask('raise the free weight')).uses;
    assert.deepEqual([...new Set(places.map(({ path }) => path))], ['src/steps.ts', 'settings.yaml']);
  });

  it('names the sibling for another case', async () => {
    const [{ slice }] = (await ask('the pager notifier should deliver twice')).items;
    assert.equal(slice.find(({ kind }) => kind === 'sibling').path, 'src/notify/radio.ts');
  });
});
