import { join, relative } from 'node:path';
import { Node, Project, SyntaxKind } from 'ts-morph';
import { openProject } from '../../server/src/engine/library';
import { copyOf, percent } from './tools';

const MAX_TARGETS = 800;
const ONLY_PASSES_ON = [SyntaxKind.ImportDeclaration, SyntaxKind.ExportDeclaration, SyntaxKind.ExportAssignment];

/** As a target names it, for what is declared at the top of a file and for the members of that. */
function qualifiedNameOf(declaration: any): string | undefined {
  const statement = Node.isVariableDeclaration(declaration) ? declaration.getVariableStatement() : declaration;
  const parent = statement?.getParent();
  const name = declaration.getName?.();
  if (!parent || !name) return undefined;
  if (Node.isSourceFile(parent)) return name;
  const isType = Node.isClassDeclaration(parent) || Node.isInterfaceDeclaration(parent);
  const isMember = isType && !Node.isTypeParameterDeclaration(declaration) && Node.isSourceFile(parent.getParent());
  return isMember ? `${parent.getName()}.${name}` : undefined;
}

/** By target, the other files in which the type checker finds it used. */
function checkerUsers(root: string) {
  const users = new Map<string, Set<string>>();
  for (const source of new Project({ tsConfigFilePath: join(root, 'tsconfig.json') }).getSourceFiles()) {
    source.forEachDescendant((node, traversal) => {
      if (ONLY_PASSES_ON.includes(node.getKind())) traversal.skip();
      const symbol = Node.isIdentifier(node) ? node.getSymbol() : undefined;
      const [declaration] = (symbol?.getAliasedSymbol() ?? symbol)?.getDeclarations() ?? [];
      const home = declaration?.getSourceFile();
      const name = home && home !== source && !home.isDeclarationFile() ? qualifiedNameOf(declaration) : undefined;
      if (!name) return;
      const target = `${relative(root, home.getFilePath())}#${name}`;
      users.set(target, (users.get(target) ?? new Set()).add(relative(root, source.getFilePath())));
    });
  }
  return [...users];
}

/** How often `callers` lacks a file that the checker finds, and does not say that it may. It needs a `tsconfig.json`. */
export async function benchmarkReferences(folder: string) {
  const root = copyOf(folder);
  const all = checkerUsers(root);
  const sample = all.filter((_, at) => at % Math.ceil(all.length / MAX_TARGETS) === 0);
  const project = await openProject(root);
  await project.init({ instructions: false });
  const answers = [];
  for (const [target, users] of sample) {
    const answer = await project.callers({ target, limit: 10_000 }).catch(() => undefined);
    const found = new Set(answer?.items.map(({ path }) => path));
    if (answer) answers.push({ complete: answer.complete, isWhole: [...users].every((path) => found.has(path)) });
  }
  const whole = answers.filter(({ isWhole }) => isWhole);
  return [
    {
      targets: answers.length,
      refused: sample.length - answers.length,
      whole: percent(whole.length, answers.length),
      'whole and called complete': percent(whole.filter(({ complete }) => complete).length, whole.length),
      'silent misses': answers.filter(({ isWhole, complete }) => !isWhole && complete).length,
    },
  ];
}
