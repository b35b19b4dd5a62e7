import fs from 'node:fs';
import { join } from 'node:path';
import { ts } from 'ts-morph';
import { openProject } from '../../server/src/engine/library';
import { git } from '../tools/sandbox';
import { copyOf, percent, scratch, scriptsOf } from './tools';

const COMMITS_BACK = 300;

/** A second opinion on "the same code": the compiler's tokens, without those that a formatter may add or drop. */
function tokensOf(node: ts.Node, source: ts.SourceFile): string {
  if (ts.isJSDoc(node)) return '';
  if (ts.isStringLiteral(node) || ts.isNumericLiteral(node)) return node.text;
  const children = node.getChildren(source);
  if (children.length > 0) return children.map((child) => tokensOf(child, source)).join('');
  return node.getText(source).replace(/^[;,()|]$|\s+/g, '');
}

function functionsOf(root: string) {
  const functions = new Map<string, string>();
  for (const path of scriptsOf(root)) {
    const source = ts.createSourceFile(path, fs.readFileSync(join(root, path), 'utf8'), ts.ScriptTarget.Latest, true);
    const declared = source.statements.filter(ts.isFunctionDeclaration);
    for (const node of declared) {
      const isUnique = declared.filter(({ name }) => name?.text === node.name?.text).length === 1;
      if (node.name && isUnique) functions.set(`${path}#${node.name.text}`, tokensOf(node, source));
    }
  }
  return functions;
}

/** Pins a claim to each function some way back in history, moves to the head, and compares what went stale. */
export async function benchmarkStaleness(folder: string) {
  const old = git(folder, 'rev-list', `-${COMMITS_BACK}`, 'HEAD').split('\n').at(-1);
  const root = copyOf(folder, old);
  const [before, after] = [functionsOf(root), functionsOf(copyOf(folder))];
  const project = await openProject(root);
  await project.init({ instructions: false });
  const indexed = new Set((await project.export()).items.map((it: any) => it.id));
  const targets = [...before.keys()].filter((target) => after.has(target) && indexed.has(`root:${target}`));
  const file = join(scratch, 'claims.jsonl');
  fs.writeFileSync(file, targets.map((target) => JSON.stringify({ claim: target, evidence: [target] })).join('\n'));
  await project.knowledgeImport({ file });
  git(root, 'reset', '--quiet', '--hard', git(folder, 'rev-parse', 'HEAD'));
  const stale = new Set((await project.knowledgeList({ status: 'STALE' })).items.map(({ claim }) => claim));
  const changed = targets.filter((target) => before.get(target) !== after.get(target));
  const alarms = targets.filter((target) => stale.has(target) && !changed.includes(target)).length;
  const missed = changed.filter((target) => !stale.has(target)).length;
  return [
    {
      claims: targets.length,
      changed: changed.length,
      missed,
      'false alarms': percent(alarms, targets.length - changed.length),
    },
  ];
}
