import { dirname, join, parse } from 'node:path';
import { UserError } from '../../model/errors';
import { statIfPresent } from '../../platform/files';
import { claude, cursor, cursorText } from './claude';
import { codex, codexHistory } from './codex';
import { type Log, TRANSCRIPT } from './discover';
import { antigravity, antigravityArtifact, gemini } from './gemini';
import { recordsOf } from './records';
import { copilot, vscode } from './vscode';

const FORMATS = [
  claude,
  codexHistory,
  antigravity,
  copilot,
  vscode,
  gemini,
  cursor,
  codex,
  antigravityArtifact,
  cursorText,
];
const RECORDS_TO_RECOGNIZE = 200;

/** A log that the user names, in whichever format it turns out to have. */
export function identifyLog(path: string): Log {
  if (/\.(?:pb|db)$/i.test(path)) {
    const transcript = join(dirname(dirname(path)), 'brain', parse(path).name, TRANSCRIPT);
    const problem = `${path} is ${/pb$/i.test(path) ? 'encrypted' : 'in an unpublished format'}, and cannot be read.`;
    throw new UserError('refused', problem, `Antigravity keeps a readable transcript; use ${transcript}.`);
  }
  if (!statIfPresent(path)?.isFile())
    throw new UserError('not-found', `${path} is not a file.`, "Name an agent's log.");
  let seen = 0;
  for (const record of recordsOf(path, { offset: 0, broken: 0 })) {
    const format = FORMATS.find((it) => it.recognizes(record));
    if (format) return { path, format };
    if (++seen > RECORDS_TO_RECOGNIZE) break;
  }
  const remedy = 'Name a log of Claude Code, Codex, Gemini CLI, Antigravity, Cursor, VS Code or Copilot.';
  throw new UserError('usage', `${path} holds no conversation in a known format.`, remedy);
}
