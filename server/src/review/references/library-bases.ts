import type { Spelling } from '../../changes/indexed-text';
import type { SymbolNode } from '../../model/graph';
import { keyOf, type NodeId } from '../../model/ids';
import { ownerSymbol } from '../../model/owner-symbol';
import { wordsOf } from '../../text/words';
import type { Change } from '../change';
import { tableOfModel } from '../database';
import type { Inspector } from '../inspector';
import { type LostUse, whatBecameOf } from './lost-imports';
import type { LostMember } from './lost-members';

/** What the base classes of ORMs, their users and their managers are known to have. */
const OF_ANY_MODEL =
  /^(__|_(id|doc|meta|state|(default|base)_manager)$|get_\w+_(display|permissions)$|get_(next|previous)_by_|(a?save|a?delete|clean|full_clean|refresh_from_db|validate|update|destroy|remove|reload|restore|create|init|query|get|set|dict|json|copy|toJSON|get_(id|username|full_name|short_name|queryset|by_natural_key|or_create)|(set|check)_password|has_perms?|has_module_perms|is_(active|anonymous|authenticated)|email_user|natural_key|create_(super)?user)$)/;
const OF_ANY_QUERY_SET =
  /^a?(all|none|filter|exclude|count|exists|first|last|latest|earliest|order_by|values\w*|bulk_\w+|update_or_create)$/;
/** Trees, mixins and associations add many such names. */
const LIKE_A_LIBRARYS = /^(find|get_|set_|check_|has_|is_|model_|(get|set|add|has|count|create|remove)[A-Z])/;
const RELATION = /@((One|Many)To(One|Many)|BelongsTo(Many)?|Has(One|Many))\(/;
const MANAGER = /\b\w*(Manager|QuerySet)\b.*\)/;

/** A member that is gone from a class with a library's base, which might have one of that name. */
export function withLibraryBase(change: Change, member: LostMember): LostUse[] {
  const { before, after } = change;
  const { ofModel = '', name } = member;
  const old = before.index.symbolsNamed(name).find((it) => it.name === name && isOwnedBy(change, it, ofModel));
  const hasHeir = after.graph.hierarchy.descendants(ofModel).some((id) => after.index.symbol(`${id}.${name}`));
  if (!old || hasHeir || mayOverride(before, old)) return [];
  const lines = before.linesOf(old);
  const wasRenamed = change.wasRenamed(old);
  const doubtful = { ...member, doubt: "a library's base class may have one of that name" };
  if (!isModel(change, ofModel)) {
    const isTelling = old.kind === 'method' && wordsOf(name).length > 1;
    // An override that is deleted leaves the library's method, while one that is renamed was meant to be called.
    if (wasRenamed) return [isTelling ? member : doubtful];
    return isTelling && !LIKE_A_LIBRARYS.test(name) ? [doubtful] : [];
  }
  // A model's other fields are for the rules on columns and relations to judge.
  if (!before.scopeOf(old)) return /^[A-Z\d_]+$/.test(name) || RELATION.test(lines.join()) ? [member] : [];
  return [wasRenamed || !LIKE_A_LIBRARYS.test(name) ? member : doubtful];
}

/** Django copies a query set's methods to its managers and to each `filter()`, so no class shows that one is gone. */
export function lostQuerySetMethods(change: Change): LostUse[] {
  const { before, after, comparison } = change;
  return comparison.symbols.flatMap(({ change: what, before: old }) => {
    const owner = old?.kind === 'method' && what !== 'changed' ? ownerSymbol(before.index, old) : undefined;
    if (!old || !owner || !/QuerySet\b.*\)/.test(owner.signature) || mayOverride(before, old)) return [];
    if (OF_ANY_QUERY_SET.test(old.name) || after.index.symbolsNamed(old.name).some(({ name }) => name === old.name))
      return [];
    const callers = before.index.edgesTo(old.id).filter(({ certainty }) => certainty === 'static');
    const isCaller = (at: Spelling): boolean =>
      callers.some((edge) => change.fileNow(keyOf(edge)) === keyOf(at)) && change.isUnedited(at);
    const calls = after.sourceLinesWith(old.name, new RegExp(String.raw`\.${old.name}\(`)).filter(isCaller);
    return calls.map((at) => ({ ...whatBecameOf(change, old.name, owner.name), at }));
  });
}

/** By its name or its call of `super`. A library's then takes its place. */
export function mayOverride(state: Inspector, member: SymbolNode): boolean {
  const callsBase = state.linesOf(member).some((line) => /\bsuper\b/.test(line) && line.includes(member.name));
  return callsBase || OF_ANY_MODEL.test(member.name);
}

function isOwnedBy(change: Change, method: SymbolNode, type: NodeId): boolean {
  const owner = change.symbolNow(method.id.slice(0, -method.name.length - 1));
  return owner === type || change.after.graph.hierarchy.descendants(owner).includes(type);
}

function isModel({ after }: Change, type: NodeId): boolean {
  const hasTable = tableOfModel(after, type) !== undefined;
  const { signature = '', path = '' } = after.index.symbol(type) ?? {};
  return hasTable || (/(^|\/)(models|managers|query\w*)\b.*\.py$/.test(path) && MANAGER.test(signature));
}
