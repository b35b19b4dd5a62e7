import { IndexedText, type Spelling } from '../changes/indexed-text';
import { ActiveFrameworks } from '../frameworks/active';
import type { AssemblyInput } from '../frameworks/shared/assembly-input';
import { isMigration } from '../frameworks/shared/tables/migrations/paths';
import { Codebase, type CodeSource } from '../graph/codebase';
import type { Call } from '../graph/evaluator/call';
import { Evaluator } from '../graph/evaluator/evaluator';
import { combine, type LibraryKnowledge } from '../graph/evaluator/library-knowledge';
import type { ClassValue } from '../graph/evaluator/values';
import type { Finding } from '../graph/linker/file-links';
import { Tracer } from '../graph/linker/tracer';
import { CodeGraph } from '../graph/questions/code-graph';
import { BorrowedFiles } from '../indexer/borrowed-files';
import { assemblyInputOf } from '../indexer/surface-update';
import { isScript } from '../languages/file-kinds';
import { parserFor } from '../languages/parsers';
import type { CodeDetails, CodeFacts, ScopeFact } from '../model/code-facts';
import type { Parser } from '../model/facts';
import type { FileRole, SymbolNode } from '../model/graph';
import { type FileKey, fileKey, keyOf, type Location, type NodeId } from '../model/ids';
import { remembered } from '../model/list-map';
import type { Project } from '../model/project';
import type { Entry } from '../model/surface';
import { documentId } from '../store/index-layout';
import type { IndexReader } from '../store/index-reader';

/** By a file's key and hash. */
type ParsedAgain = Map<string, CodeDetails | undefined>;

const NO_DETAILS: CodeDetails = { mentions: [], branches: [] };

/** Evaluates the code of one state of the index, for the few files that a review looks at closely. */
export class Inspector extends IndexedText {
  readonly graph: CodeGraph;
  readonly codebase: Codebase;
  private readonly frameworks: ActiveFrameworks;
  private readonly tracers = new Map<FileKey, Tracer | undefined>();
  private input: AssemblyInput | undefined;

  private constructor(
    project: Project,
    index: IndexReader,
    scriptParser: Parser | undefined,
    private readonly parsed: ParsedAgain,
  ) {
    super(project, index);
    const read = (repo: string, path: string): string | undefined => this.read(fileKey(repo, path));
    const borrowed = scriptParser && new BorrowedFiles(scriptParser, read);
    const source: CodeSource = {
      repositories: project.repositories,
      env: project.config.env,
      rules: project.config.rules,
      packages: index.packages(),
      has: (key) => index.file(key) !== undefined,
      keys: (isWanted) =>
        index
          .files()
          .map(({ key }) => key)
          .filter(isWanted),
      code: (key) => index.documents.readOnce<CodeFacts>(documentId.code(key)) ?? borrowed?.code(key),
      borrow: (key) => borrowed?.borrow(key) ?? false,
      read,
    };
    this.graph = new CodeGraph(index);
    this.codebase = new Codebase(source);
    this.frameworks = new ActiveFrameworks(source);
  }

  /** They share the parses of the files that are the same in both. */
  static async ofBoth(project: Project, before: IndexReader, after: IndexReader): Promise<[Inspector, Inspector]> {
    const hasScripts = [before, after].some((index) => index.files().some(({ path }) => isScript(path)));
    const scriptParser = hasScripts ? await parserFor('typescript') : undefined;
    const parsed: ParsedAgain = new Map();
    return [new Inspector(project, before, scriptParser, parsed), new Inspector(project, after, scriptParser, parsed)];
  }

  /** Undefined for a file without linked code. */
  tracer(key: FileKey): Tracer | undefined {
    if (!this.tracers.has(key)) this.tracers.set(key, this.tracerKnowing(key, []));
    return this.tracers.get(key);
  }

  /** One that is told more than the frameworks know. */
  tracerKnowing(key: FileKey, extra: readonly LibraryKnowledge[]): Tracer | undefined {
    const file = this.codebase.file(key);
    return file && new Tracer(new Evaluator(this.codebase, file, combine([...extra, ...this.frameworks.of(file)])), []);
  }

  /** The calls on a line, inner ones first. */
  callsAt(place: Location): Call[] {
    const { file, evaluator } = this.tracer(keyOf(place)) ?? {};
    if (!file || !evaluator) return [];
    return file.code.calls.flatMap(({ line }, at) =>
      line === place.line ? evaluator.callAt(evaluator.moduleFrame(file), at) : [],
    );
  }

  /** Undefined for a symbol that is no function. */
  scopeOf(symbol: SymbolNode): ScopeFact | undefined {
    const scopes = this.codebase.file(keyOf(symbol))?.code.scopes;
    return scopes?.find(({ named, owner }) => named && owner === symbol.qualifiedName);
  }

  /** Undefined for a symbol that is no class. */
  classOf(id: NodeId): { evaluator: Evaluator; value: ClassValue } | undefined {
    const symbol = this.index.symbol(id);
    const { file, evaluator } = (symbol?.kind === 'class' && this.tracer(keyOf(symbol))) || {};
    const index = file?.code.classes.findIndex((it) => it.symbol === symbol?.qualifiedName) ?? -1;
    return file && evaluator && index >= 0
      ? { evaluator, value: evaluator.classAt(evaluator.moduleFrame(file), index) }
      : undefined;
  }

  /** Empty where the handler is not known. */
  handlerText({ handler = '' }: Entry): string {
    const symbol = this.index.symbol(handler);
    return symbol ? this.linesOf(symbol).join('\n') : '';
  }

  /** Parses the file again. Its bindings, scopes and calls are numbered as in the stored facts. */
  async detailsOf(key: FileKey): Promise<CodeDetails> {
    const [file, stored] = [this.index.file(key), this.codebase.file(key)];
    const parser = file && stored && (await parserFor(file.language));
    if (!file || !parser) return NO_DETAILS;
    const details = remembered(this.parsed, `${key} ${file.hash}`, () => {
      const { code } = parser.parse(file.path, this.read(key) ?? '', { withDetails: true });
      // The file may have been saved again since it was indexed.
      return code?.bindings.length === stored.code.bindings.length ? code.details : undefined;
    });
    return details ?? NO_DETAILS;
  }

  findingsIn<T extends Finding>(key: FileKey, ...kinds: T['kind'][]): T[] {
    const all = this.index.documents.get<Finding[]>(documentId.findings(key)) ?? [];
    return all.filter((it): it is T => kinds.includes(it.kind));
  }

  get assemblyInput(): AssemblyInput {
    return (this.input ??= assemblyInputOf(this.index.documents, this.index.packages()));
  }

  /** The lines that match in today's code, as opposed to migrations, among the files that spell `word`. */
  sourceLinesWith(word: string, pattern: RegExp, roles: readonly FileRole[] = ['source']): Spelling[] {
    const files = this.filesWith(word).filter(({ role, path }) => roles.includes(role) && !isMigration(path));
    return files.flatMap(({ key }) => this.linesMatching(key, pattern));
  }

  isTest(place: { repo: string; path: string }): boolean {
    return this.index.file(keyOf(place))?.role === 'test';
  }
}
