import { ts } from 'ts-morph';
import type { FileKey } from '../../model/ids';
import type { CheckedFile, CheckRequest } from './messages';
import { ProjectProgram } from './program';

function calleeName(node: ts.Node): ts.MemberName | undefined {
  const isCall = ts.isCallExpression(node) || ts.isNewExpression(node);
  const callee = isCall ? node.expression : ts.isJsxOpeningLikeElement(node) ? node.tagName : undefined;
  const name = callee && ts.isPropertyAccessExpression(callee) ? callee.name : callee;
  return name && ts.isMemberName(name) ? name : undefined;
}

function lineOf(node: ts.Node, source: ts.SourceFile): number {
  return source.getLineAndCharacterOfPosition(node.getStart(source)).line + 1;
}

function checkFile(project: ProjectProgram, file: FileKey, asked: ReadonlySet<string>): CheckedFile {
  const checker = project.program.getTypeChecker();
  const source = project.program.getSourceFile(project.pathOf(file));
  const calls: CheckedFile['calls'] = [];
  const pending: ts.Node[] = source ? [source] : [];
  for (let node = pending.pop(); node && source; node = pending.pop()) {
    ts.forEachChild(node, (child) => void pending.push(child));
    const name = calleeName(node);
    const call = name && `${lineOf(name, source)} ${name.text}`;
    if (!name || !call || !asked.has(call)) continue;
    const found = checker.getSymbolAtLocation(name);
    const declarations =
      (found && found.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(found) : found)?.declarations ?? [];
    const targets = declarations.flatMap((declaration) => {
      const home = declaration.getSourceFile();
      const [key, declared] = [project.keyOf(home.fileName), ts.getNameOfDeclaration(declaration)];
      return key && declared && ts.isMemberName(declared)
        ? [{ file: key, name: declared.text, line: lineOf(declared, home) }]
        : [];
    });
    if (declarations.length > 0) calls.push({ call, targets });
  }
  return { file, calls };
}

async function answer(request: CheckRequest): Promise<void> {
  const project = new ProjectProgram(request);
  for (const [file, calls] of request.questions) {
    let result: CheckedFile = { file, calls: [] };
    try {
      result = checkFile(project, file, new Set(calls));
    } catch (error) {
      // Code that overflows the checker's stack keeps its calls unresolved.
      if (!(error instanceof RangeError)) throw error;
    }
    await new Promise((sent) => process.send?.(result, sent));
  }
  process.disconnect();
}

process.once('message', (request: CheckRequest) => void answer(request));
process.once('disconnect', () => process.exit());
