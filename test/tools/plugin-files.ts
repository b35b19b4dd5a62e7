import { version } from '../../package.json';
import { CLIENTS } from '../../server/src/agents/connect/clients';

const NAME = 'ai-context';
const PACKAGE = 'ai-context-engine';
const DESCRIPTION = 'An always-fresh map of a project: the lines for a task, traces across layers, and review.';

const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

/** What `connect` would write into an empty project, so that a plugin cannot differ from it. */
function partOf(client: string, kind: string) {
  return CLIENTS[client].parts.find((part) => part.kind === kind).add('', { program: NAME, root: '.' });
}

function server(client: string, more = {}) {
  return { mcpServers: { [NAME]: { command: NAME, args: ['serve', '--plugin', client], ...more } } };
}

function hooksAndSkill(client: string, folder: string) {
  const hooks = partOf(client, 'hooks').replaceAll(`hook ${client}`, `hook ${client} --plugin`);
  return {
    [`${folder}hooks/hooks.json`]: json(JSON.parse(hooks)),
    [`${folder}skills/${PACKAGE}/SKILL.md`]: partOf(client, 'skill'),
  };
}

/** Each agent's own way to install us, by path from the repository's root. */
export function pluginFiles(): Record<string, string> {
  const about = { name: NAME, version, description: DESCRIPTION };
  const maker = { name: 'AI Context Engine' };
  return {
    '.claude-plugin/marketplace.json': json({
      name: PACKAGE,
      description: DESCRIPTION,
      owner: maker,
      plugins: [{ name: NAME, source: './plugins/claude-code', description: DESCRIPTION }],
    }),
    'plugins/claude-code/.claude-plugin/plugin.json': json({ ...about, author: maker, license: 'MIT' }),
    'plugins/claude-code/.mcp.json': json(server('claude-code')),
    ...hooksAndSkill('claude-code', 'plugins/claude-code/'),

    '.agents/plugins/marketplace.json': json({
      name: PACKAGE,
      plugins: [
        {
          name: NAME,
          source: { source: 'local', path: './plugins/codex' },
          policy: { installation: 'AVAILABLE', authentication: 'ON_INSTALL' },
          category: 'Coding',
        },
      ],
    }),
    'plugins/codex/.codex-plugin/plugin.json': json({
      ...about,
      skills: './skills/',
      hooks: './hooks/hooks.json',
      mcpServers: './.mcp.json',
    }),
    'plugins/codex/.mcp.json': json(server('codex')),
    ...hooksAndSkill('codex', 'plugins/codex/'),

    // Gemini CLI installs a repository's root.
    'gemini-extension.json': json({ ...about, ...server('gemini', { cwd: '${workspacePath}' }) }),
    ...hooksAndSkill('gemini', ''),

    'server.json': json({
      $schema: 'https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json',
      name: `io.github.${PACKAGE}/${PACKAGE}`,
      description: DESCRIPTION,
      version,
      packages: [
        {
          registryType: 'npm',
          identifier: PACKAGE,
          version,
          transport: { type: 'stdio' },
          packageArguments: [{ type: 'positional', value: 'serve' }],
        },
      ],
    }),
  };
}
