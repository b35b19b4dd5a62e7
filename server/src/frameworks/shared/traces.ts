/**
 * A call inside a function is seen once with only declared types known, and again under each chain of calls that was
 * followed to it. Where a longer chain ends in a shorter one, it knows the arguments that the shorter had to guess.
 */
export function withoutLessInformed<T extends { trace?: string }>(
  findings: readonly T[],
  isNeeded: (finding: T) => boolean = () => false,
): T[] {
  const chains = findings.map(({ trace = '' }) => withoutRounds(trace));
  const superseded = new Set(chains.flatMap(innerChainsOf));
  return findings.filter((finding, at) => !superseded.has(chains[at] ?? '') || isNeeded(finding));
}

export function startOfChain(trace: string): string {
  return trace.replace(/>.*/s, '');
}

/** What is left of a chain without its first call, without its first two, and so on. */
export function innerChainsOf(trace: string): string[] {
  const chains: string[] = [];
  for (let at = trace.indexOf('>'); at >= 0; at = trace.indexOf('>', at + 1)) chains.push(trace.slice(at + 1));
  return chains;
}

/** A guessed list does not have the rounds of a loop. */
function withoutRounds(trace: string): string {
  return trace.includes('#') ? trace.replace(/(@\d+)#[^>]*/g, '$1') : trace;
}

/** Whether the last call of the chain was made for one item of a known list. */
export function isInLoop(trace: string | undefined): boolean {
  return /@\d+#[^>]*$/.test(trace ?? '');
}
