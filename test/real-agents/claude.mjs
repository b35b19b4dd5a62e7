let calls = 0;

/** One streamed message of the Messages API, with one block. */
function reply(block, delta, stopReason) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id: `msg_${++calls}`, type: 'message', role: 'assistant', model: 'scripted', content: [], usage };
  return [
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: stopReason }, usage },
    { type: 'message_stop' },
  ];
}

const useTool = (name, input) =>
  reply(
    { type: 'tool_use', id: `toolu_${++calls}`, name, input: {} },
    { type: 'input_json_delta', partial_json: JSON.stringify(input) },
    'tool_use',
  );

function claudeCode({ server, ...rest }) {
  return {
    name: 'claude-code',
    program: 'claude',
    package: '@anthropic-ai/claude-code',
    version: '2.1.358',
    logs: '.claude/projects',
    listsSkill: /ai-context-engine: Find the lines/,
    call: (name, args) => useTool(`${server}__${name}`, args),
    read: (path) => useTool('Read', { file_path: path }),
    edit: (path, from, to) => useTool('Edit', { file_path: path, old_string: from, new_string: to }),
    shell: (command) => useTool('Bash', { command }),
    say: (text) => reply({ type: 'text', text: '' }, { type: 'text_delta', text }, 'end_turn'),

    async prepare({ run }, { env }, url, prompt) {
      Object.assign(env, {
        ANTHROPIC_API_KEY: 'none',
        ANTHROPIC_BASE_URL: url,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        DISABLE_AUTOUPDATER: '1',
        DISABLE_TELEMETRY: '1',
      });
      rest.installPlugin?.(run);
      return ['-p', prompt, '--permission-mode', 'acceptEdits', '--allowedTools', server, 'Bash', 'Read'];
    },
    ...rest,
  };
}

export const claude = claudeCode({ server: 'mcp__ai-context' });

/** Installed from this checkout's marketplace, and started in a subfolder, where a project's own hooks do not run. */
export const claudeWithPlugin = (marketplace) =>
  claudeCode({
    title: 'claude-code plugin',
    server: 'mcp__plugin_ai-context_ai-context',
    startsIn: 'api',
    installPlugin(run) {
      run('plugin', 'validate', `${marketplace}/.claude-plugin/marketplace.json`, '--strict');
      run('plugin', 'validate', `${marketplace}/plugins/claude-code`, '--strict');
      run('plugin', 'marketplace', 'add', marketplace);
      run('plugin', 'install', 'ai-context@ai-context-engine');
    },
  });
