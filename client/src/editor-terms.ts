/** The engine's remedies name commands of the terminal. These are the same in the editor. */
const COMMANDS: [RegExp, string][] = [
  [/doctor --fix/, 'Doctor, with Fix,'],
  [/doctor/, 'Doctor'],
  [/init\b/, 'Initialize'],
  [/(refresh|index)\b/, 'Refresh'],
  [/coverage/, 'Not Seen in the Map view'],
  [/connect\b/, 'Connect an Agent'],
  [/disconnect\b/, 'Disconnect an Agent'],
  [/knowledge diff/, 'Show What Changed'],
  [/(knowledge|decision) list|check\b/, 'the Knowledge view'],
  [/start\b/, 'Start a Task'],
  [/resume\b/, 'Resume a Task'],
  [/memory import/, 'Import Conversations'],
];

/** The engine's words, without flags of the command line and without the ids of records. */
export function inEditorTerms(text: string): string {
  const titleOf = (words: string): string | undefined => COMMANDS.find(([pattern]) => words.search(pattern) === 0)?.[1];
  return text
    .replace(/\\?[`"]ai-context ([^`"]*?)\\?[`"]/g, (written, words: string) => titleOf(words) ?? written)
    .replace(/Run ai-context knowledge diff [kd]-\w+, then/g, 'See what changed, then')
    .replace(/,? or run refresh --precise/g, '')
    .replace(/ \([kd]-[0-9a-f]{10}\)/g, '')
    .replace(/\b([kd])-[0-9a-f]{10}\b/g, (_, kind) => (kind === 'k' ? 'another claim' : 'another decision'))
    .replace(/\btask-[0-9a-f]{8}\b/g, 'The task');
}
