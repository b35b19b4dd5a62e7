import { parse } from 'jsonc-parser';
import { findTargets } from '../../graph/questions/find-target';
import { RouteMatcher, routeShape } from '../../graph/route-matching';
import { isTestPath, semanticsOf } from '../../languages/file-kinds';
import type { SymbolFact } from '../../model/facts';
import type { SymbolNode } from '../../model/graph';
import { fileKey } from '../../model/ids';
import type { Project, Repository } from '../../model/project';
import type { ProjectIndex } from '../../model/project-index';
import { entriesByUrl, type Route, type Table } from '../../model/surface';
import { isJsonObject } from '../../platform/state-format';
import { readProjectFile } from '../../project/read-file';
import type { PastCode } from './past-code';
import type { Reference } from './references';
import { isInCode } from './source-mentions';
import type { Verdict } from './verdict';

/** Runtimes and tools read these, whether the project's code does or not. */
const RUNTIME_VARIABLE = /^(NODE_(ENV|OPTIONS|PATH|EXTRA_CA_CERTS)|(HTTPS?|NO)_PROXY|(XDG|NPM_CONFIG|GITHUB|LC)_\w+)$/;

function scriptsOf(manifest: string | undefined): Record<string, unknown> {
  const json: unknown = parse(manifest ?? '');
  return isJsonObject(json) && isJsonObject(json.scripts) ? json.scripts : {};
}

function routePath(text: string): string {
  return text.replace(/(?<=\/)(:\w+|\[+[^\]]+\]+|<[^>]+>)/g, '{param}');
}

/** Judges the symbols, tables, routes and scripts that one repository's documents name. */
export class DeadNames {
  private scripts: Set<string> | undefined;
  private readonly alive = new Map<string, boolean>();

  constructor(
    private readonly project: Project,
    private readonly repository: Repository,
    private readonly index: ProjectIndex,
  ) {}

  /** The words to search history for; none if the reference is alive, or cannot be ours. */
  doubtfulWords({ kind, text, method, hint }: Reference): string[] {
    const { index } = this;
    if (kind === 'script') return this.currentScripts().has(text) ? [] : [text];
    if (kind === 'route') {
      const path = routePath(text);
      const isPrefix =
        !method &&
        entriesByUrl(index.surface()).some(({ pattern }) =>
          `${routeShape(pattern)}/`.startsWith(`${routeShape(path)}/`),
        );
      return isPrefix || this.served(index.surface().nodes.route, method, path)
        ? []
        : path.split('/').filter((it) => /^[\w.-]+$/.test(it) && it !== 'api');
    }
    if (findTargets(index, `table:${text}`).length > 0) return [];
    const name = text.split('.').at(-1) ?? text;
    if (hint === 'table' || findTargets(index, `table:${text.split('.')[0]}`).length > 0) return [name];
    const isMember =
      text.includes('.') && index.symbolsNamed(text.split('.')[0] ?? '').some(({ kind: it }) => it === 'class');
    return (hint === 'code' || isMember) && !this.isStillThere(text) ? [name] : [];
  }

  /** Whether it may name a route, a table or a column. */
  mayBeSurface({ kind, text, hint }: Reference): boolean {
    const looksLikeTable = /^[a-z]+(_[a-z]+)+$/.test(text) && this.index.surface().nodes.table.length > 0;
    return (
      kind === 'route' ||
      (kind === 'name' &&
        (hint === 'table' || looksLikeTable || findTargets(this.index, `table:${text.split('.')[0]}`).length > 0))
    );
  }

  judge(reference: Reference, past: PastCode): Verdict | undefined {
    if (reference.kind === 'script') return this.deadScript(reference.text, past);
    if (reference.kind === 'route') return this.deadRoute(reference, past);
    return (
      this.deadTable(reference.text, past) ??
      this.deadSymbol(reference, past) ??
      this.deadVariable(reference.text, past)
    );
  }

  private deadVariable(name: string, past: PastCode): Verdict | undefined {
    return !RUNTIME_VARIABLE.test(name) && past.variables.includes(name) && !this.isStillThere(name)
      ? { kind: 'variable' }
      : undefined;
  }

  private isStillThere(text: string): boolean {
    if (!this.alive.has(text)) this.alive.set(text, this.isDeclaredOrUsed(text));
    return this.alive.get(text) === true;
  }

  /** A name that the code still uses is alive, even if a library now provides it, unless those uses lead nowhere. */
  private isDeclaredOrUsed(text: string): boolean {
    const [holder = '', member] = text.split('.');
    if (
      this.index
        .symbolsNamed(member ?? holder)
        .some(
          (it) =>
            it.name === (member ?? holder) &&
            (member === undefined || it.parent === holder || it.qualifiedName === text),
        )
    )
      return true;
    const isOwnClass =
      member !== undefined &&
      this.index.symbolsNamed(holder).some((it) => it.kind === 'class' && this.inheritsNothing(it));
    if (isOwnClass) return false;
    return (
      isInCode(this.project, this.index, member ?? holder) && (member !== undefined || !this.hasBrokenImport(holder))
    );
  }

  /** Where a language is not linked, that is not known. */
  private inheritsNothing({ id, path }: SymbolNode): boolean {
    return semanticsOf(path) !== undefined && !this.index.edgesFrom(id).some(({ kind }) => kind === 'inherits');
  }

  private hasBrokenImport(name: string): boolean {
    const imported = new RegExp(
      String.raw`\b(import|const)\b[^;'"]*\b${name.replaceAll('$', '\\$')}\b[^;'"]*['"][.@~]|^from [\w.]+ import .*\b${name.replaceAll('$', '')}\b`,
      'm',
    );
    return this.index
      .unresolvedCalls(name)
      .some(({ repo, path }) => imported.test(readProjectFile(this.project, repo, path) ?? ''));
  }

  private deadSymbol({ text }: Reference, past: PastCode): Verdict | undefined {
    const isNamed = (it: SymbolFact): boolean =>
      it.qualifiedName === text || (it.name === text && (it.kind === 'method' || it.parent === undefined));
    const old = past.symbols.find((it) => isNamed(it) && !isTestPath(it.path));
    if (!old || this.isStillThere(text)) return undefined;
    const before = new Set(
      past.symbols.filter(({ path }) => path === old.path).map(({ qualifiedName }) => qualifiedName),
    );
    const isTwin = (it: SymbolFact): boolean => it.shape === old.shape && !before.has(it.qualifiedName);
    const inFile = this.index.symbolsIn(fileKey(this.repository.id, old.path)).filter(isTwin);
    // Slight code has twins by chance in other files.
    const elsewhere = old.endLine - old.line >= 2 ? this.index.filesWithShape(old.shape) : [];
    const twins = inFile.length > 0 ? inFile : elsewhere.flatMap((key) => this.index.symbolsIn(key)).filter(isTwin);
    return {
      kind: 'symbol',
      replacement: twins.length === 1 ? (text.includes('.') ? twins[0]?.qualifiedName : twins[0]?.name) : undefined,
    };
  }

  private deadTable(text: string, past: PastCode): Verdict | undefined {
    const [name = '', column] = text.split('.');
    const columnsOf = ({ columns }: Table): string =>
      columns
        .map((it) => it.name)
        .sort()
        .join();
    const old = past.tables.find(
      (table) => table.name === name && (column === undefined || table.columns.some((it) => it.name === column)),
    );
    if (!old || this.index.symbolsNamed(text).some((it) => it.name === text)) return undefined;
    const twins = this.index
      .surface()
      .nodes.table.filter(
        (table) => columnsOf(table) === columnsOf(old) && !past.tables.some((it) => it.name === table.name),
      );
    return {
      kind: 'table',
      replacement: twins.length === 1 ? [twins[0]?.name, column].filter(Boolean).join('.') : undefined,
    };
  }

  /** A route that takes everything does not keep a reference alive. */
  private served(routes: readonly Route[], method: string | undefined, path: string): Route | undefined {
    const specific = routes.filter(
      ({ pattern }) => !/\*\}?$/.test(pattern) || routeShape(pattern) === routeShape(path),
    );
    const matcher = new RouteMatcher(specific);
    const exact = specific.find(
      (it) => routeShape(it.pattern) === routeShape(path) && (!method || it.method === method || it.method === 'ANY'),
    );
    return exact ?? (matcher.match(method, path) ?? matcher.match(method, path, true))?.routes[0];
  }

  private deadRoute({ text, method }: Reference, past: PastCode): Verdict | undefined {
    const old = this.served(past.routes, method, routePath(text));
    if (!old) return undefined;
    const moved = this.index
      .surface()
      .nodes.route.filter((it) => it.method === old.method && !past.routes.some(({ id }) => id === it.id));
    const shape = past.symbols.find(
      ({ path, qualifiedName }) => old.handler === `${fileKey(old.repo, path)}#${qualifiedName}`,
    )?.shape;
    const twins = moved.filter(
      ({ handler }) => handler && (handler === old.handler || this.index.symbol(handler)?.shape === shape),
    );
    const pattern = twins.length === 1 ? twins[0]?.pattern : undefined;
    return { kind: 'route', replacement: text.includes('/:') ? pattern?.replace(/\{(\w+)\}/g, ':$1') : pattern };
  }

  private deadScript(name: string, past: PastCode): Verdict | undefined {
    for (const [path, text] of past.manifests) {
      const old = scriptsOf(text);
      if (!Object.hasOwn(old, name)) continue;
      const now = Object.entries(scriptsOf(readProjectFile(this.project, this.repository.id, path)));
      return {
        kind: 'script',
        replacement: now.find(([other, command]) => command === old[name] && !Object.hasOwn(old, other))?.[0],
      };
    }
    return undefined;
  }

  /** `pnpm vitest` runs a dependency's program where no script has that name. */
  private currentScripts(): Set<string> {
    return (this.scripts ??= new Set(
      this.index
        .packages()
        .filter(({ ecosystem }) => ecosystem === 'npm')
        .flatMap(({ repo, path, dependencies }) => [
          ...Object.keys(scriptsOf(readProjectFile(this.project, repo, path))),
          ...dependencies.map(({ name }) => name),
        ]),
    ));
  }
}
