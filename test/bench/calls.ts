import { join, relative } from 'node:path';
import { Node, Project, SyntaxKind } from 'ts-morph';
import { openProject } from '../../server/src/engine/library';
import { copyOf, percent } from './tools';

const CALLS = new Set([
  SyntaxKind.CallExpression,
  SyntaxKind.NewExpression,
  SyntaxKind.JsxOpeningElement,
  SyntaxKind.JsxSelfClosingElement,
]);

/** By `path:line name`, the file in which the type checker finds the function, class or method; null if it is not ours. */
function checkerTargets(root: string) {
  const project = new Project({ tsConfigFilePath: join(root, 'tsconfig.json') });
  const targets = new Map<string, Set<string | null>>();
  for (const source of project.getSourceFiles()) {
    source.forEachDescendant((node: any) => {
      if (!CALLS.has(node.getKind())) return;
      const callee = node.getTagNameNode?.() ?? node.getExpression();
      const name = Node.isPropertyAccessExpression(callee) ? callee.getNameNode() : callee;
      const symbol = name.getSymbol();
      const declaration = (symbol?.getAliasedSymbol() ?? symbol)?.getValueDeclaration();
      const isCallable =
        Node.isFunctionDeclaration(declaration) ||
        Node.isClassDeclaration(declaration) ||
        Node.isMethodDeclaration(declaration);
      const home = declaration?.getSourceFile();
      if (!declaration || !(isCallable || home.isDeclarationFile())) return;
      const site = `${relative(root, source.getFilePath())}:${name.getStartLineNumber()} ${declaration.getName?.() ?? 'default'}`;
      targets.set(
        site,
        (targets.get(site) ?? new Set()).add(home.isDeclarationFile() ? null : relative(root, home.getFilePath())),
      );
    });
  }
  return targets;
}

/** The linker's static calls against the type checker's, where the checker names a declaration. It needs a `tsconfig.json`. */
export async function benchmarkCalls(folder: string) {
  const root = copyOf(folder);
  const truth = checkerTargets(root);
  const project = await openProject(root);
  await project.init({ instructions: false });
  const items: any[] = (await project.export()).items;
  const nodes = new Map(items.filter(({ type }) => type === 'node').map((node) => [node.id, node]));
  const judged = new Set<string>();
  const right = new Set<string>();
  for (const { kind, certainty, path, line, to } of items) {
    const target = kind === 'calls' && certainty === 'static' ? nodes.get(to) : undefined;
    const site = `${path}:${line} ${target?.name}`;
    if (!target || target.kind === 'constant' || !truth.has(site)) continue;
    judged.add(`${site} ${target.path}`);
    if (truth.get(site).has(target.path)) right.add(`${site} ${target.path}`);
  }
  const calls = [...truth.values()].flatMap((homes) => [...homes]).filter(Boolean).length;
  return [{ calls, recall: percent(right.size, calls), precision: percent(right.size, judged.size) }];
}
