/** `1 file`, `2,048 files`, `3 repositories`. Pass `plural` where the usual endings do not give it. */
export function count(amount: number, noun: string, plural: string = pluralOf(noun)): string {
  // Not `toLocaleString`, whose first call loads locale data.
  return `${String(amount).replace(/(?<!\.\d*)\B(?=(\d{3})+(?!\d))/g, ',')} ${amount === 1 ? noun : plural}`;
}

function pluralOf(noun: string): string {
  if (/[^aeiou]y$/.test(noun)) return `${noun.slice(0, -1)}ies`;
  return /(s|x|z|ch|sh)$/.test(noun) ? `${noun}es` : `${noun}s`;
}
