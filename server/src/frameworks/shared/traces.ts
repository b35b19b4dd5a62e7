/**
 * A call inside a function is seen once with only declared types known, and again under each chain of calls that was
 * followed to it. Where a longer chain ends in a shorter one, it knows the arguments that the shorter had to guess.
 */
export function withoutLessInformed<T extends { trace?: string }>(
  findings: readonly T[],
  isNeeded: (finding: T) => boolean = () => false,
): T[] {
  const superseded = new Set<string>();
  for (const { trace } of findings) {
    const chain = callsOf(trace);
    for (let start = 1; start < chain.length; start++) superseded.add(chain.slice(start).join('>'));
  }
  return findings.filter((finding) => !superseded.has(callsOf(finding.trace).join('>')) || isNeeded(finding));
}

/** Without the rounds of loops, which a guessed list does not have. */
function callsOf(trace: string | undefined): string[] {
  return trace?.split('>').map((call) => call.replace(/(@\d+)#.*$/, '$1')) ?? [];
}

/** Whether the last call of the chain was made for one item of a known list. */
export function isInLoop(trace: string | undefined): boolean {
  return /@\d+#[^>]*$/.test(trace ?? '');
}
