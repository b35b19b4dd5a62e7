/** From the least that a caller can be. Whether an owner or an administrator is more differs between applications. */
const RANKS = [
  /^(guest|viewer|reader|read_?only|anonymous)$/,
  /^(member|user|collaborator|contributor|customer)$/,
  /^(editor|writer|developer|maintainer|moderator|manager|staff)$/,
  /^(admin(istrator)?|owner|super_?(admin|user))$/,
];

function rankOf(word: string): number | undefined {
  const role = word.toLowerCase().replace(/^role_/, '');
  const rank = RANKS.findIndex((it) => it.test(role));
  return rank < 0 ? undefined : rank;
}

/**
 * How two lists of who may pass compare, where they differ in well-known roles alone. The words that they share may be
 * anything, such as the rest of a test.
 */
export function compareRoles(old: readonly string[], now: readonly string[]): 'wider' | 'narrower' | undefined {
  const [gone, added] = [old.filter((it) => !now.includes(it)), now.filter((it) => !old.includes(it))];
  if (gone.length + added.length === 0 || [...gone, ...added].some((it) => rankOf(it) === undefined)) return undefined;
  const lowest = (words: readonly string[]): number => Math.min(...words.flatMap((it) => rankOf(it) ?? []));
  // In a test, `user` is the object whose role is asked for.
  const kept = old.filter((it) => now.includes(it) && it !== 'user');
  const [was, is] = [lowest([...gone, ...kept]), lowest([...added, ...kept])];
  if (was === Infinity || is === Infinity) return undefined;
  if (is !== was) return is < was ? 'wider' : 'narrower';
  return added.length === 0 ? 'narrower' : undefined;
}
