import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { Engine } from '../../server/src/engine/engine';
import { documentId, INDEX_LAYOUT } from '../../server/src/store/index-layout';
import { hashOf } from '../../server/src/text/hash';
import { bookshop, builtCli, checkout } from '../hosts/built';
import { initialized } from '../tools/indexed';
import { useSandbox, writeFiles } from '../tools/sandbox';

/** What the bookshop's index holds under each layout. Add a line; never change one that was released. */
const CONTENT_OF_LAYOUT = {
  12: '3cfbaeaa5686e8ef',
  13: '1df9232eb2312834',
  14: '8e04977da55937c4',
  15: '25e0b699401b5d1e',
  16: 'f262bcaf05dbd7b8',
  17: 'f262bcaf05dbd7b8',
  18: '96214835f860a1a2',
  19: '96214835f860a1a2',
  20: '25b9704d76bd3d82',
  21: '25b9704d76bd3d82',
  22: '25b9704d76bd3d82',
  23: '25b9704d76bd3d82',
  24: '25b9704d76bd3d82',
};

const SYNTAX = {
  'syntax/decorated.ts': `
    @Sealed({ deep: true })
    export abstract class Shelf<in out T extends object = {}> {
      static #count = 0;
      accessor title = \`shelf \${Shelf.#count satisfies number}\`;
      /** Lends one. */
      async *lend(@Inject() id?: string) {
        await using lock = open(id!);
        yield* lock?.books ?? [];
      }
    }
    export enum Cover { Hard = 1 << 2 }
    export type Keys<T> = { [K in keyof T as \`get\${K & string}\`]-?: T[K] extends infer U ? U : never };
  `,
  'syntax/page.jsx': `
    import data from './data.json' with { type: 'json' };
    export const Page = ({ books = [] }) => <>{books.map((it) => <Book {...it} key={it.id}>&amp; {data}</Book>)}</>;
  `,
  'syntax/broken.ts': 'export function half(a: number {\n  return /[(]/v.test(\n}\nexport const after = 1;\n',
};

/** Counts the files that arrive from other threads, on a machine of any size. */
const COUNT_ARRIVALS = `
  const threads = require('node:worker_threads');
  const { receiveMessageOnPort } = threads;
  let files = 0;
  require('node:os').availableParallelism = () => 2;
  threads.receiveMessageOnPort = (port) => {
    const sent = receiveMessageOnPort(port);
    files += sent?.message.length ?? 0;
    return sent;
  };
  if (threads.isMainThread) process.on('exit', () => console.error(files));
`;

async function contentOf(engine) {
  const index = await engine.storedIndex();
  const parts = ['outline', 'code', 'links', 'imports', 'findings', 'schema'];
  const files = index.files().map(({ key }) => [key, parts.map((part) => index.documents.get(documentId[part](key)))]);
  return { files, surface: { ...index.surface() } };
}

describe('the index', () => {
  const box = useSandbox();

  it('has a new layout whenever its content changes', async () => {
    const content = await contentOf(await initialized(bookshop(box, 'bookshop').root));
    const remedy = 'Raise INDEX_LAYOUT, so that stored indexes are rebuilt, and add the new hash to this test.';
    const hash = hashOf(JSON.stringify(content));
    assert.equal(hash, CONTENT_OF_LAYOUT[INDEX_LAYOUT], `The content is now ${hash}. ${remedy}`);
  });

  it("is the same from the build's cut-down parser as from the whole compiler", async () => {
    const { root, env } = bookshop(box, 'bookshop');
    writeFiles(root, SYNTAX);
    fs.cpSync(join(checkout, 'client/src'), join(root, 'more'), { recursive: true });
    const options = { cwd: root, env: { ...env, AI_CONTEXT_HOME: box.stateHome } };
    assert.equal(spawnSync(process.execPath, [builtCli, 'init', '--no-instructions'], options).status, 0);
    const engine = await Engine.open(root);
    const built = await contentOf(engine);
    await engine.run('reset', {});
    assert.deepEqual(built, await contentOf(engine));
  });

  it('is first built with the help of a worker', () => {
    const { root, env } = bookshop(box);
    const script = `export const part = 1;\n${'// padding\n'.repeat(2000)}`;
    writeFiles(root, Object.fromEntries(Array.from({ length: 150 }, (_, at) => [`api/parts/${at}.ts`, script])));
    writeFiles(box.root, { 'count.cjs': COUNT_ARRIVALS });
    const args = ['--require', box.path('count.cjs'), builtCli, 'init', '--no-instructions'];
    const { stderr } = spawnSync(process.execPath, args, { cwd: root, env, encoding: 'utf8' });
    assert.ok(Number(stderr) > 0, stderr);
  });
});
