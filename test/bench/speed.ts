import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cli, copyOf, dist, quantile, sampleOf, scratch, scriptsOf, timed } from './tools';

/** Short jobs are the noisier, and cheap to repeat. */
const ROUNDS = { long: 5, short: 11 };
const TASK = 'export the list as a CSV file';
const PEER_OFFLINE = Object.fromEntries([
  ['DO_NOT_TRACK', '1'],
  ['CODEGRAPH_TELEMETRY', '0'],
  ...['UPDATE_CHECK', 'DOWNLOAD', 'DAEMON', 'INSTALL_REFRESH'].map((name) => [`CODEGRAPH_NO_${name}`, '1']),
]);

function peerCommand() {
  const prefix = join(tmpdir(), 'ai-context-peer');
  const program = join(prefix, 'node_modules/.bin/codegraph');
  if (!fs.existsSync(program))
    execFileSync('npm', ['install', '--prefix', prefix, '--ignore-scripts', '@colbymchenry/codegraph@1.6.1']);
  return program;
}

/** What no tool can go below: a process that only parses every script, or only takes each one's `stat`. */
function floors(root: string) {
  const list = join(scratch, 'files.json');
  fs.writeFileSync(list, JSON.stringify(scriptsOf(root)));
  const forEach = (body: string) =>
    timed([process.execPath, '-e', `for (const file of require(${JSON.stringify(list)})) ${body}`], root).seconds;
  const parser = JSON.stringify(join(dist, 'vendor.parser.js'));
  return {
    parse: forEach(`require(${parser}).ts.createSourceFile(file, fs.readFileSync(file, 'utf8'), 99)`),
    stat: forEach('fs.lstatSync(file)'),
  };
}

/** Whole processes, ours and codegraph's in turn; medians. */
export function benchmarkSpeed(folder: string) {
  const [ours, theirs, peer] = [copyOf(folder), copyOf(folder), peerCommand()];
  const [file] = sampleOf(ours, 1);
  const edit = (round: number) =>
    [ours, theirs].forEach((root) => fs.appendFileSync(join(root, file), `\nexport function added${round}() {}\n`));
  const clear = () =>
    [process.env.AI_CONTEXT_HOME, join(theirs, '.codegraph')].forEach((it) =>
      fs.rmSync(it, { recursive: true, force: true }),
    );
  const prompt = (round: number) =>
    JSON.stringify({
      hook_event_name: 'UserPromptSubmit',
      session_id: `s${round}`,
      cwd: ours,
      prompt: `Change added0 to ${TASK}`,
    });
  const floor = floors(ours);
  const jobs = [
    {
      job: 'first index',
      args: ['init', '--no-instructions'],
      peerArgs: ['init', '--yes'],
      before: clear,
      floor: floor.parse,
    },
    { job: 'refresh, no change', args: ['refresh'], peerArgs: ['sync'], floor: floor.stat },
    { job: 'refresh, one file', args: ['refresh'], peerArgs: ['sync'], before: edit, floor: floor.stat },
    { job: 'query', args: ['query', TASK], peerArgs: ['explore', TASK], floor: floor.stat },
    {
      job: 'prompt hook',
      args: ['hook', 'claude-code'],
      peerArgs: ['explore', TASK],
      input: prompt,
      floor: floor.stat,
    },
  ];
  return jobs.map(({ job, args, peerArgs, before, input, floor: least }) => {
    const rounds = Array.from({ length: before === clear ? ROUNDS.long : ROUNDS.short }, (_, round) => {
      before?.(round);
      return [
        timed([...cli, ...args], ours, { input: input?.(round) }),
        timed([peer, ...peerArgs], theirs, { env: PEER_OFFLINE }),
      ];
    });
    const median = (side: number, figure: string) =>
      quantile(
        rounds.map((round) => round[side][figure]),
        0.5,
      );
    return {
      job,
      seconds: median(0, 'seconds').toFixed(2),
      codegraph: median(1, 'seconds').toFixed(2),
      'times as fast': (median(1, 'seconds') / median(0, 'seconds')).toFixed(1),
      floor: least.toFixed(2),
      MB: median(0, 'megabytes'),
      'codegraph MB': median(1, 'megabytes'),
    };
  });
}
