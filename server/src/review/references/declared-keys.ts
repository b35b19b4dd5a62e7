import { isScript } from '../../languages/file-kinds';
import type { IndexedFile } from '../../model/graph';
import { keyOf, splitFileKey } from '../../model/ids';
import { ownerSymbol } from '../../model/owner-symbol';
import type { Change } from '../change';
import { type LostUse, whatBecameOf } from './lost-imports';

const SCHEMA_ID = /\$id:\s*['"]([\w-]+)['"]/g;
const DECLARES_MORE = /fields\[[^\]]*\]\s*=(?!=)|fields\.update\(|source=/;
const SCHEMA_VARIABLE = /(?:^|[{,])\s*([A-Z][A-Z\d_]+): (?:z\b|(?:str|num|bool|port|host|url|email|json)\()/gm;
const CHECKED_ENVIRONMENT = /\bconst (\w+) = (?:createEnv\(|cleanEnv\(|[^;=]*\.parse\(process\.env\))/;
const KEEPS_MORE_VARIABLES =
  /\bextends:|\.\.\.|\.(passthrough|loose|looseObject|catchall|merge|extend|and|transform)\(/;
const SETS_CONFIG =
  /^\s*([A-Z][A-Z\d_]+)\s*(?::[^=\n]+)?=(?!=)|\bconfig(?:\[|\.setdefault\()['"]([A-Z\d_]+)['"](?:\]\s*=(?!=)|,)/gm;

/** Keys that a form, a schema or the settings declare, and that code takes from the result. */
export function lostDeclaredKeys(change: Change): LostUse[] {
  return [
    ...lostFormFields(change),
    ...lostSchemaVariables(change),
    ...lostConfigKeys(change),
    ...lostSchemaIds(change),
  ];
}

/** `form.cleaned_data["email"]`, in the form or in code that uses it. */
function lostFormFields(change: Change): LostUse[] {
  const { before, after, comparison } = change;
  return comparison.symbols.flatMap(({ change: what, before: old }) => {
    const isField = old?.parent !== undefined && /= (forms|serializers)\.\w+Field\(/.test(before.linesOf(old)[0] ?? '');
    const form = isField && what !== 'changed' ? ownerSymbol(after.index, old) : undefined;
    // A base class or the model may have it too.
    if (!old || !form || !/\((forms\.Form|serializers\.Serializer)\)/.test(form.signature)) return [];
    if (after.linesOf(form).some((line) => DECLARES_MORE.test(line) || line.startsWith(`    ${old.name} =`))) return [];
    const taken = new RegExp(String.raw`\b((cleaned|validated)_|form\.)data(\[|\.get\()['"]${old.name}['"]`);
    const users = [form, ...after.graph.incoming(form.id).flatMap(({ from }) => after.index.symbol(from) ?? [])];
    const loss = whatBecameOf(change, old.name, form.name);
    // The data is often handed whole to a function beside the view.
    const handedOn = new RegExp(String.raw`\b(form_)?data\[['"]${old.name}['"]\]`);
    const inHelpers = [...new Set(users.map(keyOf))].flatMap((key) => after.linesMatching(key, handedOn));
    const inUsers = users.flatMap((user) => {
      const hasOtherForm = after
        .linesOf(user)
        .some((line) => /\b[A-Z]\w*(Form|Serializer)\(/.test(line) && !line.includes(form.name));
      const doubt = hasOtherForm ? 'it may be a field of another form' : undefined;
      const lines = after
        .linesMatching(keyOf(user), taken)
        .filter(({ line }) => user.line <= line && line <= user.endLine);
      return lines.map((at) => ({ ...loss, at, doubt }));
    });
    return inUsers.length > 0 ? inUsers : inHelpers.map((at) => ({ ...loss, at, doubt: 'it may be other data' }));
  });
}

/** What a schema of the environment is not told of is missing from its result, although the environment has it. */
function lostSchemaVariables(change: Change): LostUse[] {
  const { before, after, written } = change;
  const declaredIn = (text = ''): string[] => Array.from(text.matchAll(SCHEMA_VARIABLE), ([, name = '']) => name);
  return written.flatMap((key) => {
    const text = after.read(key) ?? '';
    const [, holder] = CHECKED_ENVIRONMENT.exec(text) ?? [];
    const old =
      holder === undefined || KEEPS_MORE_VARIABLES.test(text) ? [] : declaredIn(before.read(change.fileBefore(key)));
    return old
      .filter((name) => !new RegExp(String.raw`\b${name}: (?!process)`).test(text))
      .flatMap((name) => {
        const read = new RegExp(String.raw`(?<![.\w])${holder}\.${name}\b`);
        const reads = [key, ...after.index.filesUsing(key)].flatMap((user) => after.linesMatching(user, read));
        return reads.map((at) => ({ ...whatBecameOf(change, name, splitFileKey(key).path), at }));
      });
  });
}

/** Flask copies a class's or a module's constants into `app.config`, where they are read by name. */
function lostConfigKeys(change: Change): LostUse[] {
  const { before, after, written } = change;
  const setIn = (text = ''): string[] =>
    Array.from(text.matchAll(SETS_CONFIG), ([, constant, key]) => constant ?? key ?? '');
  return written
    .filter((key) => key.endsWith('.py'))
    .flatMap((key) => {
      const kept = setIn(after.read(key));
      const lost = setIn(before.read(change.fileBefore(key))).filter((name) => !kept.includes(name));
      return [...new Set(lost)].flatMap((name) => {
        const reads = after.sourceLinesWith(name, new RegExp(String.raw`\bconfig\[['"]${name}['"]\]`));
        const setsIt = (file: IndexedFile): boolean => setIn(after.read(file.key)).includes(name);
        if (reads.length === 0 || after.filesWith(name).some(setsIt)) return [];
        const loss = { ...whatBecameOf(change, name, splitFileKey(key).path), doubt: 'a library or a file may set it' };
        return reads.map((at) => ({ ...loss, at }));
      });
    });
}

/** Fastify does not start while a route refers to a schema that was not added. */
function lostSchemaIds(change: Change): LostUse[] {
  const { before, after, comparison } = change;
  const idsIn = (text = ''): string[] => Array.from(text.matchAll(SCHEMA_ID), ([, id = '']) => id);
  return comparison.files
    .filter(({ path }) => isScript(path))
    .flatMap((file) => {
      const kept = idsIn(after.read(keyOf(file)));
      const isLost = (id: string): boolean =>
        !kept.includes(id) && !after.filesWith(id).some(({ key }) => idsIn(after.read(key)).includes(id));
      return idsIn(before.read(keyOf(file)))
        .filter(isLost)
        .flatMap((id) => {
          const references = after.sourceLinesWith(id, new RegExp(String.raw`(\$ref:\s*|\bRef\()['"]${id}['"#]`));
          const loss = { ...whatBecameOf(change, id, file.path), doubt: 'its id may be worked out at run time' };
          return references.map((at) => ({ ...loss, at }));
        });
    });
}
