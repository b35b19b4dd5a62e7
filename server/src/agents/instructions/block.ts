import { END_MARKER, START_MARKER } from '../../model/markers';

/**
 * It is committed, so it holds nothing of one machine; it is plain ASCII, so it fits a file of any encoding.
 * Some agents never see comments, so the markers say nothing.
 */
export const BLOCK_LINES: readonly string[] = [
  START_MARKER,
  '',
  'This project is indexed by AI Context Engine, which answers for the files as they are now. It beats a search for:',
  '',
  '- `ai-context query "TASK" --source`: the lines that matter to a task, and every use of its names.',
  '- `ai-context callers TARGET`, `ai-context impact TARGET`: users, also across HTTP, queues and SQL.',
  '- `ai-context trace TARGET`: from a click through routes and jobs to a table. `entries` and `tables` list them.',
  '- `ai-context review`: what your edits break, and the tests to run.',
  '',
  'A TARGET is `path#Symbol`, `"GET /api/users/{id}"`, `table:users.email` or `job:NAME`. Search by hand where an answer names a blind spot.',
  'If the command is not on the PATH, try `~/.ai-engineer/bin/ai-context`; `AI_CONTEXT_HOME` overrides that folder.',
  'The source code wins over the index, and over a `STALE` claim. `ai-context status` names the state folder.',
  '',
  END_MARKER,
];
