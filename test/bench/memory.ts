import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { Sandbox } from '../tools/sandbox';

const CHECKOUT = join(__dirname, '..', '..');
const LOG_BYTES = 10e6;
const TOOL_CALLS_PER_EXCHANGE = 6;

const ONLY_PARSE = `
  const fs = require('node:fs');
  (async () => {
    for (const name of fs.readdirSync(process.argv[1])) {
      let rest = '';
      for await (const block of fs.createReadStream(process.argv[1] + '/' + name, { encoding: 'utf8', highWaterMark: 1 << 18 })) {
        const lines = (rest + block).split('\\n');
        rest = lines.pop();
        for (const line of lines) JSON.parse(line);
      }
    }
  })();`;
const REPORT_MEMORY = `process.on('exit', () => require('node:fs').writeFileSync(__filename + '.kb', String(process.resourceUsage().maxRSS)));`;

function textOf(folder: string, ending: string) {
  const names = fs
    .readdirSync(join(CHECKOUT, folder), { recursive: true, encoding: 'utf8' })
    .filter((it) => it.endsWith(ending));
  return names
    .sort()
    .map((name) => fs.readFileSync(join(CHECKOUT, folder, name), 'utf8'))
    .join('\n');
}

/** Logs in Claude Code's format. What is said is cut from this project's manual, and what tools return from its source. */
function writeLogs(folder: string, cwd: string, bytes: number) {
  const [prose, code] = [textOf('docs', '.md'), textOf('server/src', '.ts')];
  let [seed, serial, written, spoken] = [1, 0, 0, 0];
  const random = (below: number) => (seed = (seed * 48_271) % 2_147_483_647) % below;
  const cut = (text: string, usual: number) => {
    const from = random(text.length - 2 * usual);
    return text.slice(from, from + 1 + random(2 * usual));
  };
  const say = (usual: number) => {
    const text = cut(prose, usual);
    spoken += text.length;
    return [{ type: 'text', text }];
  };
  fs.mkdirSync(folder, { recursive: true });
  for (let log = 0; written < bytes; log++) {
    let text = '';
    const add = (type: string, content: unknown, more = {}) => {
      const timestamp = new Date(Date.UTC(2026, 0, 1) + ++serial * 10_000).toISOString();
      const head = {
        parentUuid: `id-${serial - 1}`,
        uuid: `id-${serial}`,
        isSidechain: false,
        cwd,
        sessionId: `session-${log}`,
        gitBranch: 'main',
      };
      const usage = type === 'assistant' ? { input_tokens: random(9000), output_tokens: random(900) } : undefined;
      text += `${JSON.stringify({ ...head, type, timestamp, message: { role: type, content, usage }, ...more })}\n`;
    };
    while (text.length < Math.min(LOG_BYTES, bytes)) {
      add('user', say(200));
      for (let call = 0; call < TOOL_CALLS_PER_EXCHANGE; call++) {
        const [filePath, content] = [join(cwd, 'src', `part${random(50)}.ts`), cut(code, 4000)];
        if (call % 2 === 0) add('assistant', say(120));
        add('assistant', [{ type: 'tool_use', id: `call-${serial}`, name: 'Read', input: { file_path: filePath } }]);
        add('user', [{ type: 'tool_result', content }], {
          toolUseResult: { type: 'text', file: { filePath, content } },
        });
      }
      add('assistant', say(1000));
    }
    fs.writeFileSync(join(folder, `session-${log}.jsonl`), text);
    written += Buffer.byteLength(text);
  }
  return { written, spoken };
}

/** Imports generated logs with the built command, in a temporary home that is deleted afterwards. */
export function benchmarkMemory(bytes = 1e9) {
  const box = new Sandbox();
  try {
    const parts = Array.from({ length: 50 }, (_, at) => [`src/part${at}.ts`, `export function part${at}() {}\n`]);
    const root = box.gitProject(Object.fromEntries(parts));
    const logs = join(box.home, '.claude', 'projects', 'shop');
    const { written, spoken } = writeLogs(logs, root, bytes);
    const preload = box.path('report-memory.cjs');
    fs.writeFileSync(preload, REPORT_MEMORY);
    const timed = (...args: string[]) => {
      const start = performance.now();
      const output = execFileSync(process.execPath, ['--require', preload, ...args], {
        cwd: root,
        env: box.env,
        encoding: 'utf8',
      });
      const seconds = (performance.now() - start) / 1000;
      return {
        seconds,
        megabytes: (Number(fs.readFileSync(`${preload}.kb`, 'utf8')) * 1024) / 1e6,
        output: JSON.parse(output || '{}'),
      };
    };
    const command = (...args: string[]) => timed(join(CHECKOUT, 'dist', 'cli.js'), ...args, '--json');
    command('init', '--no-instructions');
    const parse = timed('--eval', ONLY_PARSE, logs);
    const [first, second] = [command('memory', 'import'), command('memory', 'import')];
    return {
      logBytes: written,
      spokenShare: spoken / written,
      chunks: first.output.added,
      parseSeconds: parse.seconds,
      importSeconds: first.seconds,
      timesParsing: first.seconds / parse.seconds,
      peakMegabytes: first.megabytes,
      secondRunSeconds: second.seconds,
      secondRunBytesRead: second.output.bytesRead,
      searchSeconds: command('memory', 'search', 'stale evidence').seconds,
    };
  } finally {
    box.dispose();
  }
}
