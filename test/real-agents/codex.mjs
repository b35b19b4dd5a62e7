import { spawn } from 'node:child_process';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const ONLINE_FEATURES = [
  'plugins',
  'remote_plugin',
  'apps',
  'daemon_auto_start',
  'daemon_updates',
  'api_key_model_discovery',
  'model_catalog_lookup',
  'unbounded_connection_retries',
  'enable_request_compression',
];

let calls = 0;

function reply(item) {
  const response = { id: `response_${++calls}` };
  return [
    { type: 'response.created', response },
    {
      type: 'response.output_item.done',
      item: { ...item, ...(item.type !== 'message' && { call_id: `call_${calls}` }) },
    },
    { type: 'response.completed', response },
  ];
}

/** What `/hooks` shows the user, who approves each by its hash. */
async function listHooks([program, ...leading], options) {
  const server = spawn(program, [...leading, 'app-server'], { ...options, stdio: ['pipe', 'pipe', 'ignore'] });
  const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'check', version: '1' } } });
  for await (const line of createInterface(server.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id === 1) send({ id: 2, method: 'hooks/list', params: { cwds: [options.cwd] } });
    if (id !== 2) continue;
    server.stdin.end();
    return result.data.flatMap(({ hooks }) => hooks);
  }
  throw new Error('Codex did not list its hooks.');
}

export const codex = {
  name: 'codex',
  package: '@openai/codex',
  version: '0.177.3',
  logs: '.codex/sessions',
  call: (name, input) =>
    reply({ type: 'function_call', namespace: 'mcp__ai_context', name, arguments: JSON.stringify(input) }),
  edit: (path, from, to) =>
    reply({
      type: 'custom_tool_call',
      name: 'apply_patch',
      input: `*** Begin Patch\n*** Update File: ${path}\n@@\n-${from}\n+${to}\n*** End Patch`,
    }),
  shell: (cmd) => reply({ type: 'function_call', name: 'exec_command', arguments: JSON.stringify({ cmd }) }),
  say: (text) => reply({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }),

  /** Does in a temporary home what `connect` leaves to the user, and returns the arguments of a run. */
  async prepare({ command }, options, url, prompt) {
    const home = (options.env.CODEX_HOME = join(options.env.HOME, '.codex'));
    const config = join(home, 'config.toml');
    mkdirSync(home);
    const settings = [
      'model = "gpt-5.5"\nmodel_provider = "loopback"\ncheck_for_update_on_startup = false',
      `[model_providers.loopback]\nname = "loopback"\nbase_url = "${url}/v1"\nwire_api = "responses"`,
      '[analytics]\nenabled = false\n[feedback]\nenabled = false\n[otel]\nmetrics_exporter = "none"',
      `[features]\n${ONLINE_FEATURES.map((name) => `${name} = false`).join('\n')}`,
      `[projects.${JSON.stringify(options.cwd)}]\ntrust_level = "trusted"\n`,
    ];
    writeFileSync(config, settings.join('\n'));
    for (const { key, currentHash } of await listHooks(command, options))
      appendFileSync(config, `[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`);
    return ['exec', '-s', 'workspace-write', prompt];
  },
};
