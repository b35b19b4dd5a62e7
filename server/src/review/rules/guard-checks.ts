import { type Condition, conditionsOf, onlyPassesOn } from '../../frameworks/shared/guards/conditions';
import { onlyAsksForSignIn } from '../../frameworks/shared/guards/guard-names';
import { OWN_CHECK } from '../../frameworks/shared/guards/judge';
import { namesRefusal } from '../../frameworks/shared/guards/refusals';
import { type NodeId, splitSymbolId } from '../../model/ids';
import type { Guard } from '../../model/surface';
import { redactSecrets } from '../../text/redact';
import { shorten } from '../../text/shorten';
import type { Inspector } from '../inspector';
import { compareRoles } from './role-ranks';

/** One thing that an entry asks of its callers. */
export interface Check {
  /** The same for the same question, whichever guard asks it. */
  key: string;
  guard: Guard;
  isArgument?: boolean;
  /** Nothing was read in the guard, and its name stands in. */
  isOnlyName?: true;
  /** With `isOnlyName`, the keys of the tests whose result it returns. */
  verdicts?: string[];
  wording?: string;
  refusesIfSo?: boolean;
}

/** The new name of each symbol that was renamed, by its old one. */
export type Renames = ReadonlyMap<string | undefined, string | undefined>;

const MAX_QUOTE = 80;
export const PRIVILEGE = /admin|owner|superuser|staff|moderat|manage/i;

const WRITING = /(?<![a-z])(write|edit|change|update|create|add|delete|remove|manage|CUD)(?![a-z])/i;
const READING = /(?<![a-z])(read|view|list)(?![a-z])/i;
const NAMES_THE_REFUSED = /deny|block|exclude|forbid|except|not/i;
const ANY_OF = /^(Roles|restrictTo|(allow|authori[sz]e)\w*Roles|allowed_\w+|\w*AnyRole|roles_accepted)$/;

export class CheckReader {
  private readonly conditions = new Map<NodeId, Condition[]>();

  constructor(
    private readonly state: Inspector,
    private readonly renames: Renames,
  ) {}

  async checksOf(guards: readonly Guard[]): Promise<Check[]> {
    const keyFor = (words: readonly string[]): string =>
      words
        .map((it) => this.renames.get(it) ?? it)
        .sort()
        .join(' ');
    const checks: Check[] = [];
    for (const guard of guards) {
      const name = guard.name.split('.').at(-1) ?? '';
      const read: Condition[] = [];
      for (const id of guard.code ?? []) read.push(...(await this.conditionsOf(id)));
      const conditions = read.filter(({ isOnlyVerdict }) => !isOnlyVerdict);
      const verdicts = read.filter(({ isOnlyVerdict }) => isOnlyVerdict).map(({ words }) => keyFor(words));
      // A helper such as `forbidden()` only words the refusal.
      const wordsRefusal = namesRefusal(name) && guards.some((it) => it.name === OWN_CHECK);
      if (conditions.length === 0 && !wordsRefusal && !(await this.isHollow(guard)))
        checks.push({ key: keyFor([onlyAsksForSignIn(name) ? 'signed in' : name]), guard, isOnlyName: true, verdicts });
      checks.push(
        ...conditions.map(({ words, wording, refusesIfSo }) => ({ key: keyFor(words), guard, wording, refusesIfSo })),
      );
      if (guard.args) checks.push({ key: keyFor(guard.args), guard, isArgument: true });
    }
    return checks;
  }

  /** It has kept the name of a guard, and none of its work. */
  private async isHollow({ code: [id = '', ...others] = [] }: Guard): Promise<boolean> {
    const { key = '', qualifiedName = '' } = splitSymbolId(id) ?? {};
    const file = others.length === 0 ? this.state.codebase.file(key) : undefined;
    return file !== undefined && onlyPassesOn(file, await this.state.detailsOf(key), qualifiedName);
  }

  private async conditionsOf(id: NodeId): Promise<Condition[]> {
    const { state } = this;
    const { key = '', qualifiedName = '' } = splitSymbolId(id) ?? {};
    const file = state.codebase.file(key);
    if (file && !this.conditions.has(id))
      this.conditions.set(id, conditionsOf(file, await state.detailsOf(key), state.read(key) ?? '', qualifiedName));
    return this.conditions.get(id) ?? [];
  }
}

/** The check is now one of several of which any will do, or its list of such roles has grown. */
export function admitsMore(wider: Check, check: Check): boolean {
  if (wider.guard.name.split(' | ').includes(check.guard.name) && wider.guard.name !== check.guard.name) return true;
  if (changeOfRoles(check, wider) === 'wider') return true;
  const roles = wider.key.split(' ');
  const listsRoles =
    wider.guard.name === check.guard.name && wider.isArgument && check.isArgument && ANY_OF.test(check.guard.name);
  return listsRoles === true && check.key.split(' ').every((it) => roles.includes(it));
}

/** For two checks of one guard that name who may pass, as its arguments or in a test. */
function changeOfRoles(old: Check, now: Check): ReturnType<typeof compareRoles> {
  const namesAdmitted = ({ guard, isArgument, refusesIfSo }: Check): boolean =>
    isArgument ? !NAMES_THE_REFUSED.test(guard.name) : refusesIfSo === false;
  const areAlike = old.guard.name === now.guard.name && old.isArgument === now.isArgument;
  return areAlike && [old, now].every(namesAdmitted) ? compareRoles(old.key.split(' '), now.key.split(' ')) : undefined;
}

/** One guard is now told a plain role for a privileged one, or the right to read for the right to write the same thing. */
export function isLesserArgument(lesser: Check, check: Check): boolean {
  if (!lesser.isArgument || !check.isArgument || lesser.guard.name !== check.guard.name) return false;
  return asksToReadInstead(lesser.key, check.key) || (PRIVILEGE.test(check.key) && !PRIVILEGE.test(lesser.key));
}

/** Two texts differ only in that one names the right to read where the other names the right to write. */
export function asksToReadInstead(lesser: string, text: string): boolean {
  return READING.test(lesser) && WRITING.test(text) && lesser.replace(READING, '') === text.replace(WRITING, '');
}

/** Who must have `user.isAdmin` must have `user` too. */
export function implies(stricter: Check, check: Check): boolean {
  if (stricter.verdicts?.includes(check.key)) return true;
  const roles = changeOfRoles(check, stricter);
  if (roles) return roles === 'narrower';
  const words = stricter.key.split(' ');
  const areAlike =
    stricter.guard.name === check.guard.name && [stricter, check].every((it) => it.refusesIfSo === false);
  return areAlike && check.key.split(' ').every((it) => words.includes(it));
}

/** Each test of these words went one way, and each now goes the other. */
export function isTurnedOver({ key, refusesIfSo }: Check, had: Check[], has: Check[]): boolean {
  const [old, now] = [had.filter((it) => it.key === key), has.filter((it) => it.key === key)];
  return (
    refusesIfSo !== undefined &&
    now.length === old.length &&
    old.every((it) => it.refusesIfSo === refusesIfSo) &&
    now.every((it) => it.refusesIfSo === !refusesIfSo)
  );
}

export function nameOf({ key, guard, isArgument, wording }: Check, others: Check[]): string {
  if (isArgument) return `${guard.name}(${key})`;
  const quoted = wording === undefined ? '' : ` (${quote(wording)})`;
  if (guard.name === OWN_CHECK) return `its own check${quoted}`;
  const isPart = wording !== undefined && others.some((it) => it.guard.name === guard.name);
  return isPart ? `the check${quoted} in ${guard.name}` : guard.name;
}

export function quote(code: string): string {
  return shorten(redactSecrets(code), MAX_QUOTE);
}
