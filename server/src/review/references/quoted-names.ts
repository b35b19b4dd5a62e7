import { posix } from 'node:path';
import { commandNameOf, languageOf, semanticsOf, templateNameOf } from '../../languages/file-kinds';
import type { FileRole, IndexedFile } from '../../model/graph';
import { keyOf, splitFileKey } from '../../model/ids';
import { escapePattern } from '../../text/patterns';
import { searchNameOf } from '../../text/search-fields';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import { exportStatus, fateOfFile, type LostUse, whatBecameOf } from './lost-imports';

/** A project's template of such a name replaces a library's, which then serves again. */
const OVERRIDE = /^(admin|registration|account|socialaccount|rest_framework|django|security)\//;

const NAMES_TEMPLATE = /(?:template\w*\s*[=(]|\brender\w*\(.*?|\{%-?\s*(?:include|extends))\s*['"]([\w/-]+\.html)['"]/;

/** Django's own commands that projects often replace. */
const BUILT_IN_COMMAND =
  /^(runserver|migrate|makemigrations|test|shell|createsuperuser|collectstatic|\w+(data|messages))$/;

/** How the names of Django's own settings begin. */
const OF_DJANGO =
  /^(ADMINS|ALLOWED|APPEND|AUTH|CACHE|CSRF|DATA|DATE|DEBUG|DEFAULT|EMAIL|FILE|FORCE|FORM|INSTALLED|INTERNAL|LANGUAGE|LOCALE|LOG|MANAGERS|MEDIA|MESSAGE|MIDDLEWARE|PASSWORD|SECRET|SECURE|SERVER|SESSION|SHORT|STATIC|STORAGES|TEMPLATES|TEST|TIME|USE|WSGI|X)/;

/** Settings and templates name things in text, which no import ties to them. */
export function lostQuotedNames(change: Change): LostUse[] {
  return [
    ...lostDottedPaths(change),
    ...lostSettings(change),
    ...lostTemplates(change),
    ...unknownTemplates(change),
    ...lostPageParts(change),
    ...lostCommands(change),
    ...lostScripts(change),
  ];
}

function quoting(state: Inspector, word: string, pattern: string, roles?: FileRole[]): LostUse['at'][] {
  return state.sourceLinesWith(word, new RegExp(`['"]${pattern}['"]`), roles);
}

/** `"shop.middleware.Basket"`, in settings, in a test's `patch` or among a package's entry points. */
function lostDottedPaths(change: Change): LostUse[] {
  const { after, comparison } = change;
  return comparison.symbols.flatMap(({ change: what, before: old }) => {
    if (!old || what === 'changed' || old.parent !== undefined || !semanticsOf(old.path)?.hasStarImports) return [];
    // A module may have become a package.
    const tracer = after.tracer(keyOf(old)) ?? after.tracer(keyOf(old).replace(/\.py$/, '/__init__.py'));
    const module = tracer && ({ kind: 'module', file: tracer.file } as const);
    if (module && exportStatus(after, tracer.evaluator, module, old.name) !== 'absent') return [];
    const [own = '', folder] = old.path
      .replace(/(\/__init__)?\.py$/, '')
      .split('/')
      .reverse();
    if (folder === undefined) return [];
    const dotted = `(\\w+\\.)*${escapePattern(`${folder}.${own}`)}[.:]${escapePattern(old.name)}`;
    // A task may keep its old dotted name as a label.
    const isTaskName = after.index.surface().nodes.job.some(({ name }) => name.endsWith(`${own}.${old.name}`));
    return (isTaskName ? [] : quoting(after, old.name, dotted, ['source', 'test', 'data'])).map((at) => ({
      ...whatBecameOf(change, old.name, old.path),
      at,
    }));
  });
}

/** `settings.NAME`, which Django looks up in whichever module the process was told. */
function lostSettings(change: Change): LostUse[] {
  const { after, comparison } = change;
  return comparison.symbols.flatMap(({ change: what, before: old }) => {
    if (!old || what === 'changed' || old.kind !== 'constant' || !/settings.*\.py$/.test(old.path)) return [];
    // An application's own module of settings only reads Django's.
    if (/\bgetattr\(\s*settings\b/.test(change.before.linesOf(old).join('\n'))) return [];
    const spelling = after.filesWith(old.name).filter(({ role }) => role === 'source');
    const isSet = ({ key, path }: IndexedFile): boolean =>
      /settings|conf/.test(path) &&
      after.linesMatching(key, new RegExp(`(?<!settings\\.)\\b${old.name}\\b`)).length > 0;
    const reads = spelling.some(isSet)
      ? []
      : spelling.flatMap(({ key }) => after.linesMatching(key, new RegExp(`^[^#]*\\bsettings\\.${old.name}\\b`)));
    const doubt = OF_DJANGO.test(old.name) ? 'Django may have a default for it' : undefined;
    return reads.map((at) => ({ ...whatBecameOf(change, old.name, old.path), at, doubt }));
  });
}

function lostTemplates(change: Change): LostUse[] {
  const { after, comparison } = change;
  return comparison.files.flatMap((file) => {
    const name = file.change === 'removed' ? templateNameOf(file.path) : undefined;
    // What is no page is also named as a plain file.
    const serves = (path: string): boolean =>
      templateNameOf(path) === name || (languageOf(path) !== 'html' && path.endsWith(`/${name}`));
    const stillExists = (): boolean => after.index.files().some(({ path }) => serves(path));
    if (name === undefined || posix.extname(name) === '' || OVERRIDE.test(name) || stillExists()) return [];
    const fate = fateOfFile(change, file);
    const loss = {
      subject: file.path,
      problem: `${file.path} ${fate}, but is still named as a template.`,
      remedy: 'Restore it, or change the name where it is used.',
    };
    return quoting(after, searchNameOf(name), escapePattern(name)).map((at) => ({ ...loss, at }));
  });
}

/** A name that is newly given as a template's, in a folder of the project's templates that has no such file. */
function unknownTemplates(change: Change): LostUse[] {
  const { before, after, written } = change;
  const namings = written.flatMap((key) => {
    const earlier = before.read(change.fileBefore(key)) ?? '';
    const lines =
      after.index.file(key)?.role === 'source' || templateNameOf(splitFileKey(key).path)
        ? after.linesMatching(key, NAMES_TEMPLATE)
        : [];
    return lines.flatMap((at) => {
      const name = NAMES_TEMPLATE.exec(at.text)?.[1] ?? '';
      return earlier.includes(name) || OVERRIDE.test(name) ? [] : { name, at };
    });
  });
  const templates = namings.length > 0 ? after.index.files().flatMap(({ path }) => templateNameOf(path) ?? []) : [];
  const hasFolderOf = (name: string): boolean => templates.some((it) => posix.dirname(it) === posix.dirname(name));
  return namings
    .filter(({ name }) => !templates.includes(name) && hasFolderOf(name))
    .map(({ name, at }) => ({
      subject: name,
      problem: `There is no template ${name}.`,
      remedy: 'Add it, or correct the name.',
      at,
      doubt: 'a package may bring it',
    }));
}

function lostCommands({ after, comparison }: Change): LostUse[] {
  return comparison.files.flatMap((file) => {
    const name = file.change === 'removed' ? commandNameOf(file.path) : undefined;
    const stillExists = (): boolean => after.index.files().some(({ path }) => commandNameOf(path) === name);
    if (name === undefined || BUILT_IN_COMMAND.test(name) || stillExists()) return [];
    const loss = {
      subject: name,
      problem: `The command ${name} is gone, but is still called.`,
      remedy: 'Restore it, or change the name where it is called.',
    };
    const called = new RegExp(`call_command\\(\\s*['"]${name}['"]`);
    return after.filesWith(name).flatMap(({ key }) => after.linesMatching(key, called).map((at) => ({ ...loss, at })));
  });
}

/** A file that a script of a `package.json` above it runs. */
function lostScripts({ after, comparison }: Change): LostUse[] {
  const manifests = after.index.packages().filter(({ path }) => posix.basename(path) === 'package.json');
  return comparison.files.flatMap((file) => {
    if (file.change !== 'removed' || !semanticsOf(file.path)) return [];
    // A runner of TypeScript takes `sow.ts` for `sow.js`.
    const isTypeScriptNow = after.index.file(keyOf({ ...file, path: file.path.replace(/js$/, 'ts') })) !== undefined;
    const runners = isTypeScriptNow ? 'node' : 'node|tsx|ts-node|bun|python3?';
    const loss = {
      subject: file.path,
      problem: `${file.path} is gone, but a script still runs it.`,
      remedy: 'Restore it, or change the script.',
    };
    return manifests.flatMap((manifest) => {
      const path = posix.relative(posix.dirname(manifest.path), file.path);
      const runs = new RegExp(
        `^(?!.*\\b(cd|tsc|build)\\b).*(?<!-)\\b(${runners}) (-\\S+ )*(\\./)?${escapePattern(path)}[ "]`,
        'm',
      );
      return manifest.repo === file.repo
        ? after.linesMatching(keyOf(manifest), runs).map((at) => ({ ...loss, at }))
        : [];
    });
  });
}

/** A page of Nuxt names its layout and its middleware for their files. */
function lostPageParts({ after, comparison }: Change): LostUse[] {
  const partOf = (path: string): string[] =>
    /(?:^|\/)(layout|middleware)s?\/([\w-]+)\.(?:vue|[jt]s)$/.exec(path)?.slice(1) ?? [];
  return comparison.files.flatMap(({ change: what, path }) => {
    const [kind, name] = what === 'removed' ? partOf(path) : [];
    const serves = (file: IndexedFile): boolean => partOf(file.path).join() === `${kind},${name}`;
    if (name === undefined || after.index.files().some(serves)) return [];
    const pages = after.sourceLinesWith(name, new RegExp(String.raw`\b${kind}: *(\[[^\]]*)?['"]${name}['"]`));
    return pages
      .filter((at) => /(^|\/)pages\/.*\.vue$/.test(at.path))
      .map((at) => ({
        subject: path,
        problem: `${path} is gone, but a page still names it as its ${kind}.`,
        remedy: 'Restore it, or change the page.',
        at,
        doubt: 'a layer or a module may provide it',
      }));
  });
}
