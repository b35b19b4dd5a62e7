import { cost, heading, type Name, type Section, totalTokens } from './briefing-sections';

/** The order in which sections get a short budget. The first four survive any compression. */
const PRIORITY: Name[] = [
  'goal',
  'blockers',
  'requirements',
  'constraints',
  'subtasks',
  'project',
  'questions',
  'decisions',
  'files',
  'steps',
];
/** In these the last lines matter most. */
const NEWEST_LAST: Name[] = ['decisions', 'files', 'steps'];
const CUT_NOTE = 'Cut to fit the budget; `ai-context task show` has the rest.';

const VITAL = PRIORITY.slice(0, 4);
/** Where the vital sections do not fit, their lines are cut to one of these lengths before any is left out. */
const LINE_LENGTHS = [400, 200, 120, 80];

/** So that one long blocker does not crowd out the others. */
function shortened(sections: readonly Section[], room: number): readonly Section[] {
  const isVital = ({ name }: Section): boolean => VITAL.includes(name as Name);
  let result = sections;
  for (const length of LINE_LENGTHS) {
    if (totalTokens(result.filter(isVital)) <= room) break;
    result = sections.map((section) => {
      if (!isVital(section)) return section;
      const lines = section.lines.map((line) => cutLine(line, length));
      return { ...section, lines, tokens: cost([heading(section.name), ...lines]) };
    });
  }
  return result;
}

/** It ends neither within a character nor within inline code, where text is not escaped. */
function cutLine(line: string, length: number): string {
  if (line.length <= length) return line;
  let end = length;
  for (const { 0: piece, index } of line.matchAll(/\\.|(`+).*?\1|[^\0-\uffff]/gu))
    if (index < length && index + piece.length > length) end = index;
  return `${line.slice(0, end)}…`;
}

/** The sections as one text that never exceeds the budget. */
export function briefingText(sections: readonly Section[], budget: number): { text: string; truncated: boolean } {
  const truncated = totalTokens(sections) > budget;
  let left = truncated ? budget - cost([`\n${CUT_NOTE}`]) : budget;
  const fitted = shortened(sections, left);
  const kept = new Map<string, string[]>();
  for (const name of PRIORITY) {
    const all = fitted.find((section) => section.name === name)?.lines ?? [];
    const lines: string[] = [];
    for (const line of NEWEST_LAST.includes(name) ? all.toReversed() : all) {
      const room = left - (lines.length ? 0 : cost([heading(name)]));
      // Better the start of the goal than none of it; no character costs more than one token.
      const fitting =
        cost([line]) > room && name === 'goal' && lines.length === 0 && room > 8 ? cutLine(line, room - 2) : line;
      if (cost([fitting]) > room) break;
      left = room - cost([fitting]);
      lines.push(fitting);
    }
    if (lines.length) kept.set(name, NEWEST_LAST.includes(name) ? lines.reverse() : lines);
  }
  const body = sections.flatMap(({ name }) => (kept.has(name) ? [heading(name), ...(kept.get(name) ?? [])] : []));
  return { text: [...body, ...(truncated ? [`\n${CUT_NOTE}`] : [])].join('\n').trim(), truncated };
}
