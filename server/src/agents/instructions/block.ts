import { END_MARKER, START_MARKER } from '../../model/markers';

/**
 * It is committed, so it holds nothing of one machine; it is plain ASCII, so it fits a file of any encoding.
 * Some agents never see comments, so the markers say nothing.
 */
export const BLOCK_LINES: readonly string[] = [
  START_MARKER,
  '',
  'This project is indexed by AI Context Engine. Ask it before you search; it answers for the files as they are now.',
  '',
  '- `ai-context query "TASK"`: the files, symbols and knowledge that matter to a task.',
  '- `ai-context routes` and `ai-context tables`: every route and table, with file and line.',
  '- `ai-context knowledge list`: recorded claims. Do not rely on a `STALE` one.',
  '- `ai-context knowledge add --claim "TEXT" --evidence FILE#SYMBOL`: record what was hard to find out.',
  '- `ai-context status`: the folder with the state as JSON, which `~/.ai-engineer/projects.json` also names.',
  '',
  'If the command is not on the PATH, try `~/.ai-engineer/bin/ai-context`; `AI_CONTEXT_HOME` overrides that folder.',
  'Where the index or a claim disagrees with the source code, the source code wins.',
  '',
  END_MARKER,
];
