import { semanticsOf } from '../../languages/file-kinds';
import type { SymbolNode } from '../../model/graph';
import { keyOf, type NodeId } from '../../model/ids';
import { wordsOf } from '../../text/words';
import type { Change } from '../change';
import { type LostUse, whatBecameOf } from './lost-imports';
import type { LostMember } from './lost-members';

/** What the base classes of ORMs, their users and their managers are known to have. */
const OF_ANY_MODEL =
  /^(_|get_\w+_(display|permissions)$|get_(next|previous)_by_|(a?save|a?delete|clean|full_clean|refresh_from_db|validate|update|destroy|remove|reload|restore|create|init|query|get|set|dict|json|copy|toJSON|get_(id|username|full_name|short_name|queryset|by_natural_key|or_create)|(set|check)_password|has_perms?|has_module_perms|is_(active|anonymous|authenticated)|email_user|natural_key|create_(super)?user)$)/;
/** Trees, mixins and associations add many such names. */
const LIKE_A_LIBRARYS = /^(find|get_|set_|check_|has_|is_|model_|(get|set|add|has|count|create|remove)[A-Z])/;
const MANAGER = /\b\w*(Manager|QuerySet)\b.*\)/;

/** A method that is gone from a class with a library's base, which might have one of that name. */
export function withLibraryBase(change: Change, member: LostMember): LostUse[] {
  const { before, after, comparison } = change;
  const { ofModel = '', name } = member;
  const old = before.index.symbolsNamed(name).find((it) => it.name === name && isOwnedBy(change, it, ofModel));
  const hasHeir = after.graph.hierarchy.descendants(ofModel).some((id) => after.index.symbol(`${id}.${name}`));
  if (!old || !isCode(change, old) || hasHeir || OF_ANY_MODEL.test(name)) return [];
  if (before.linesOf(old).some((line) => /\bsuper\b/.test(line) && line.includes(name))) return [];
  const wasRenamed = comparison.symbols.some((it) => it.change === 'renamed' && it.before?.id === old.id);
  const doubtful = { ...member, doubt: "a library's base class may have one of that name" };
  if (!isModel(change, ofModel)) return wasRenamed ? [doubtful] : [];
  return [wasRenamed || !LIKE_A_LIBRARYS.test(name) ? member : doubtful];
}

function isOwnedBy(change: Change, method: SymbolNode, type: NodeId): boolean {
  const owner = change.symbolNow(method.id.slice(0, -method.name.length - 1));
  return owner === type || change.after.graph.hierarchy.descendants(owner).includes(type);
}

function isCode({ before }: Change, symbol: SymbolNode): boolean {
  const scopes = before.codebase.file(keyOf(symbol))?.code.scopes ?? [];
  return scopes.some(({ named, owner }) => named && owner === symbol.qualifiedName);
}

function isModel({ after }: Change, type: NodeId): boolean {
  const hasTable = after.index.surface().nodes.table.some(({ sources }) => sources.some((it) => it.symbol === type));
  const { signature = '', path = '' } = after.index.symbol(type) ?? {};
  return hasTable || (/(^|\/)(models|managers|query\w*)\b.*\.py$/.test(path) && MANAGER.test(signature));
}

/** Calls on objects of no known type, by a name that only a method had which is gone now. */
export function callsByName(change: Change): LostUse[] {
  const { before, after, comparison } = change;
  return comparison.symbols.flatMap(({ before: old, after: now }) => {
    if (old?.kind !== 'method' || now?.name === old.name || wordsOf(old.name).length < 2 || before.isTest(old))
      return [];
    const { name, parent = old.path } = old;
    if (OF_ANY_MODEL.test(name) || after.index.symbolsNamed(name).some((it) => it.name === name)) return [];
    const wasCalledIn = new Set(before.index.unresolvedCalls(name).map((call) => change.fileNow(keyOf(call))));
    return after.index
      .unresolvedCalls(name)
      .filter(
        (at) => wasCalledIn.has(keyOf(at)) && at.repo === old.repo && semanticsOf(at.path) === semanticsOf(old.path),
      )
      .map((at) => ({ ...whatBecameOf(change, name, parent), at, doubt: 'what it is called on has no known type' }));
  });
}
