/** How `--help` lists the commands, the everyday ones first. Any other comes under the last heading. */
const GROUPS: Record<string, string[]> = {
  'Start:': ['init', 'connect', 'doctor'],
  'Ask about the code:': [
    'query',
    'show',
    'callers',
    'trace',
    'impact',
    'entries',
    'routes',
    'tables',
    'why',
    'coverage',
  ],
  'Check a change:': ['review', 'tests', 'change-path', 'check'],
  'Keep knowledge:': ['knowledge', 'decision', 'memory', 'analysis'],
  'Work on a task:': ['start', 'pause', 'resume', 'end', 'briefing', 'compress', 'task', 'scope', 'change', 'reflect'],
  'Look after the index:': ['status', 'refresh', 'reset', 'export'],
};
const ORDER = Object.values(GROUPS).flat();

export function helpGroupOf(command: string): string {
  return Object.keys(GROUPS).find((heading) => GROUPS[heading]?.includes(command)) ?? 'More:';
}

/** Sorts the names of operations, such as `knowledge.add`, by their command's place in the help. */
export function inHelpOrder(names: readonly string[]): string[] {
  const placeOf = (name: string): number => {
    const at = ORDER.indexOf(name.split('.')[0] ?? name);
    return at < 0 ? ORDER.length : at;
  };
  return names.toSorted((a, b) => placeOf(a) - placeOf(b));
}
