import { join } from 'node:path';
import { cli, copyOf, quantile, sampleOf, timed } from './tools';

const ROUNDS = 21;

/** Claude Code's events, in the order of a turn, for which there is nothing to say. */
function quietEvents(file: string) {
  const shell = (command: string) => ({ hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_input: { command } });
  const edit = { tool_name: 'Edit', tool_input: { file_path: file } };
  return {
    'small talk': { hook_event_name: 'UserPromptSubmit', prompt: 'thanks, go on' },
    'after a command': shell('ls'),
    'after a search': shell('grep -rn nameOfNothing .'),
    'before an edit': { hook_event_name: 'PreToolUse', ...edit },
    'after an edit': { hook_event_name: 'PostToolUse', ...edit },
    stop: { hook_event_name: 'Stop' },
  };
}

/** Whole processes, in turn with one that only starts Node; medians. */
export function benchmarkHooks(folder: string) {
  const root = copyOf(folder);
  timed([...cli, 'init', '--no-instructions'], root);
  const hook = (event: object) =>
    timed([...cli, 'hook', 'claude-code'], root, { input: JSON.stringify({ session_id: 's', cwd: root, ...event }) });
  hook({ hook_event_name: 'SessionStart', source: 'startup' });

  const events = quietEvents(join(root, sampleOf(root, 1)[0]));
  const turns = Array.from({ length: ROUNDS }, () => [
    timed([process.execPath, '-e', ''], root).seconds,
    ...Object.values(events).map((event) => hook(event).seconds),
  ]);
  const median = (column: number) =>
    quantile(
      turns.map((turn) => turn[column]),
      0.5,
    );
  return ["Node's start", ...Object.keys(events)].map((event, column) => ({
    event,
    ms: Math.round(median(column) * 1000),
    'times Node': (median(column) / median(0)).toFixed(1),
  }));
}
