import type { CodeFile } from '../../graph/code-file';
import { is, optionsOf } from '../../graph/evaluator/values';
import { declarationOf, symbolOf } from '../../graph/linker/declarations';
import { isTellingName } from '../../graph/questions/namesakes';
import { isComponentFile, isScript, semanticsOf } from '../../languages/file-kinds';
import type { SymbolNode } from '../../model/graph';
import { type FileKey, keyOf, type Location, locationOf, type NodeId } from '../../model/ids';
import { isMemberOfType, ownerSymbol } from '../../model/owner-symbol';
import { escapePattern } from '../../text/patterns';
import { wordsOf } from '../../text/words';
import type { Change } from '../change';
import type { Inspector } from '../inspector';
import { type LostUse, whatBecameOf } from './lost-imports';
import { classOf, lacksMember, type Mention, mentionsIn } from './mentions';

const WORDS_OF_LONG_NAME = 3;

export interface LostMember extends LostUse {
  name: string;
  /** Set where it was a field of this class, and a library's base class might have one like it. */
  ofModel?: NodeId;
}

/** Where a file names one of `names` just as it did, and that no longer leads anywhere. */
export async function lostMembers(change: Change, key: FileKey, names: ReadonlySet<string>): Promise<LostMember[]> {
  const { before, after } = change;
  const doubtful = (await mentionsIn(after, key, names)).filter(({ presence }) => presence !== 'present');
  const earlier =
    doubtful.length > 0
      ? await mentionsIn(before, change.fileBefore(key), new Set(doubtful.map(({ name }) => name)))
      : [];
  return doubtful.flatMap((mention): LostMember[] => {
    const { written, name, holder, presence, line } = mention;
    const at = locationOf(key, line);
    if (holder === null) return lostName(change, at, mention, earlier);
    const same = earlier.filter((it) => it.written === written);
    const wasThere = same.some((it) => it.presence === 'present') && !same.some((it) => it.presence === 'absent');
    const owner = classOf(holder);
    const isUnresolved = (): boolean =>
      after.index.unresolvedIn(key).some((it) => it.line === line && it.name === name);
    const isFromLibrary = optionsOf(holder).every((it) => is(it, 'external'));
    if (is(holder, 'unknown') || (isFromLibrary && (isUnresolved() || mayBeHandedBack(change, mention))))
      return same.length > 0 ? onUntyped(change, at, mention) : [];
    const isOpen = isOnOpenObject(mention);
    // The same spelling may stand for several objects in one file, and one of them was as open before.
    if (isOpen && same.some(isOnOpenObject)) return [];
    if (!wasThere || isReadLoosely(after, key, mention) || (presence === 'unknown' && !owner && !isOpen)) return [];
    const title = is(holder, 'module')
      ? (holder.file?.path ?? 'The package')
      : (same.find((it) => it.declaredIn)?.declaredIn ??
        owner?.facts.name ??
        (written.slice(0, -name.length - 1) || 'The module'));
    const isRenamed = same.some((earlierUse) => isRenamedKey(after, at, earlierUse, mention));
    const doubt = isOpen ? 'the object may have more keys than are seen' : doubtAboutKey(mention, same);
    return [
      {
        ...whatBecameOf(change, name, title),
        name,
        at,
        doubt: isRenamed ? undefined : doubt,
        ofModel: presence === 'unknown' ? symbolOf(owner) : undefined,
      },
    ];
  });
}

/** A library's call may give one of our objects, as `datamodel.get(id)` gives a row. A long name that we renamed tells so. */
function mayBeHandedBack(change: Change, { holder, name }: Mention): boolean {
  const isResult = optionsOf(holder).every((it) => is(it, 'external') && it.call !== undefined);
  if (!isResult || wordsOf(name).length < WORDS_OF_LONG_NAME) return false;
  return change.before.index.symbolsNamed(name).some((it) => it.name === name && change.wasRenamed(it));
}

function isOnOpenObject({ presence, holder }: Mention): boolean {
  return presence === 'unknown' && (is(holder, 'object') || is(holder, 'choice'));
}

/** One key took the place of this one, the rest stayed, and the line does not fall back on the new key. */
function isRenamedKey(state: Inspector, at: Location, earlier: Mention, { holder, name }: Mention): boolean {
  if (!is(earlier.holder, 'object') || !is(holder, 'object')) return false;
  const [oldKeys, keys] = [earlier.holder.keys(), holder.keys()];
  const successor = keys[oldKeys.indexOf(name)];
  if (successor === undefined || oldKeys.map((key) => (key === name ? successor : key)).join() !== keys.join())
    return false;
  const usesOfSuccessor = state.linesMatching(keyOf(at), new RegExp(String.raw`\b${escapePattern(successor)}\b`));
  return !usesOfSuccessor.some(({ line }) => line === at.line);
}

function doubtAboutKey({ holder, name, isCalled }: Mention, earlier: readonly Mention[]): string | undefined {
  const isData = !isCalled && !earlier.some(({ isFunction }) => isFunction) && !/^[A-Z]/.test(name);
  return isData && optionsOf(holder).some((it) => is(it, 'object')) ? 'the key may be meant to be optional' : undefined;
}

/** Past a cast to `any`, or where the code asks first, an object may well differ from its declared type. */
export function isReadLoosely(state: Inspector, key: FileKey, { written, name }: Mention): boolean {
  const variable = escapePattern(written.split('.')[0] ?? '');
  const isCast = String.raw`\b${variable}( = [\w.]+)? as any\b|\b${variable}: any\b`;
  const isAskedFor = String.raw`\bhasattr\(.*['"]${escapePattern(name)}['"]`;
  return state.linesMatching(key, new RegExp(`${isCast}|${isAskedFor}`)).length > 0;
}

/** A telling name on an object of no known type, where the only member of that name is gone. */
function onUntyped(change: Change, at: Location, mention: Mention): LostMember[] {
  const { name } = mention;
  const namesakes = ({ index }: Inspector): SymbolNode[] => index.symbolsNamed(name).filter((it) => it.name === name);
  // A type may only describe a library's object, which keeps its members whatever the type says.
  const old = namesakes(change.before).find(
    (it) =>
      it.repo === at.repo &&
      semanticsOf(it.path) === semanticsOf(at.path) &&
      (change.wasRenamed(it) || !isMemberOfType(change.before.index, it)),
  );
  if (!old || wordsOf(name).length < 2 || namesakes(change.after).length > 0) return [];
  // A field's name may live on in data, such as a reply's, while a method's cannot.
  const isTelling = old.kind === 'method' || (old.kind === 'function' && old.exported) || change.wasRenamed(old);
  if (!isTelling || change.before.isTest(old)) return [];
  const isSure = namesakes(change.before).length === 1 && isCallOnItsClass(change, at, mention, old);
  const doubt = isSure ? undefined : 'the object has no known type';
  return [{ ...whatBecameOf(change, name, old.parent ?? old.path), name, at, doubt }];
}

/**
 * `userHandler.checkPassword()`: the object is named after the class, which has lost the method. Inside that class, such an
 * object is rather what it wraps, and in a component a client of it.
 */
function isCallOnItsClass(
  change: Change,
  at: Location,
  { written, holder, isCalled }: Mention,
  method: SymbolNode,
): boolean {
  const owner = ownerSymbol(change.before.index, method);
  if (!owner || !isCalled || !is(holder, 'unknown') || !isTellingName(method.name)) return false;
  if (change.fileNow(keyOf(owner)) === keyOf(at) || isComponentFile(at.path)) return false;
  const [ofObject, ofClass] = [wordsOf(written.split('.').at(-2) ?? ''), wordsOf(owner.name)];
  const isNamedAlike = ofClass.slice(-Math.max(ofObject.length, 2)).join() === ofObject.join();
  return isNamedAlike && lacksMember(change.after, change.symbolNow(owner.id), method.name);
}

/** A name that the file declared or imported, and now leaves to the runtime. */
function lostName(change: Change, at: Location, { name, presence }: Mention, earlier: Mention[]): LostMember[] {
  const old = change.before.tracer(change.fileBefore(keyOf(at)));
  const binding = old?.file.code.bindings.findIndex((it) => it.scope === 0 && it.name === name) ?? -1;
  const wasStarred = earlier.some((it) => it.written === name && it.presence === 'present');
  if (!old || (binding < 0 && !wasStarred) || isBuiltIn(old.file, name)) return [];
  if (presence === 'unknown') {
    const home = wasStarred && binding < 0 ? formerHomeOf(change, name) : undefined;
    const doubt = 'another of its star imports may have that name';
    return home === undefined ? [] : [{ ...whatBecameOf(change, name, home), name, at, doubt }];
  }
  const isScriptFile = isScript(at.path);
  const isOurs = wasStarred || declarationOf(old.evaluator, binding, old.evaluator.moduleFrame(old.file)) !== undefined;
  // Test runners and bundlers provide many of a package's names without an import.
  if (isScriptFile && !isOurs) return [];
  const declarations = isScriptFile
    ? change.after.index.symbolsNamed(name).filter((it) => it.name === name && it.parent === undefined)
    : [];
  const putOnWindow = new RegExp(String.raw`\b(window|globalThis|self)\.${escapePattern(name)}\s*=(?!=)`);
  const mayBeGlobal =
    declarations.some(({ exported }) => !exported || hasAutoImports(change.after.index)) ||
    change.written.some((key) => change.gains(key, putOnWindow));
  return [
    {
      ...whatBecameOf(change, name, (binding < 0 && formerHomeOf(change, name)) || at.path),
      name,
      at,
      doubt: mayBeGlobal ? 'it may be global, or imported automatically' : undefined,
    },
  ];
}

export function hasAutoImports(index: Inspector['index']): boolean {
  return index
    .packages()
    .some(({ dependencies }) => dependencies.some(({ name }) => /nuxt|auto-?import|unplugin/.test(name)));
}

function formerHomeOf({ comparison }: Change, name: string): string | undefined {
  return comparison.symbols.find(({ before }) => before?.qualifiedName === name)?.before?.path;
}

export function isBuiltIn({ semantics }: CodeFile, name: string): boolean {
  return semantics.builtInNames.test(name) || (semantics.name === 'javascript' && name in globalThis);
}
