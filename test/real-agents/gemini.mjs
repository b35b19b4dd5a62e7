import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  tools: { useRipgrep: false },
};

const reply = (part) => [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];

export const gemini = {
  name: 'gemini',
  package: '@google/gemini-cli',
  version: '0.72.0',
  logs: '.gemini/tmp',
  call: (name, args) => reply({ functionCall: { name: `mcp_ai-context_${name}`, args } }),
  edit: (path, from, to) =>
    reply({
      functionCall: {
        name: 'replace',
        args: { file_path: path, instruction: 'Change it.', old_string: from, new_string: to },
      },
    }),
  shell: (command) => reply({ functionCall: { name: 'run_shell_command', args: { command } } }),
  say: (text) => reply({ text }),

  /** Does in a temporary home what `connect` leaves to the user, and returns the arguments of a run. */
  async prepare(_client, { cwd, env }, url, prompt) {
    Object.assign(env, { GEMINI_CLI_HOME: env.HOME, GEMINI_API_KEY: 'none', GOOGLE_GEMINI_BASE_URL: url });
    const home = join(env.HOME, '.gemini');
    mkdirSync(home);
    writeFileSync(join(home, 'settings.json'), JSON.stringify(SETTINGS));
    writeFileSync(join(home, 'trustedFolders.json'), JSON.stringify({ [cwd]: 'TRUST_FOLDER' }));
    const allowed = ['--allowed-tools', 'mcp_ai-context_get_blast_radius,run_shell_command'];
    return ['-m', 'gemini-2.5-flash', '--approval-mode', 'auto_edit', ...allowed, '-p', prompt];
  },
};
