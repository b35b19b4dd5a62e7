import fs from 'node:fs';
import { join } from 'node:path';
import { ts } from 'ts-morph';
import { OPERATIONS } from '../../server/src/engine/operations';
import { createProgram } from '../../server/src/hosts/cli/program';
import { TOOL_SETS, TOOLS } from '../../server/src/hosts/mcp/tools';
import { CONFIG_SHAPE } from '../../server/src/project/config-shape';

export const root = join(__dirname, '../..');
const { contributes } = JSON.parse(fs.readFileSync(join(root, 'package.json'), 'utf8'));

const code = (text: string) => `\`${text}\``;
const table = (head: string[], rows: string[][]) =>
  rows.length
    ? [head, head.map(() => '---'), ...rows]
        .map((row) => `| ${row.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
        .join('\n')
    : '';
const page = (title: string, ...blocks: string[]) =>
  `${[`# ${title}`, 'Written by `npm run docs`; do not edit.', ...blocks].filter(Boolean).join('\n\n')}\n`;

async function commands() {
  const below = (command, name: string) =>
    command.commands.flatMap((it) => [
      { name: `${name} ${it.name()}`.trim(), command: it },
      ...below(it, `${name} ${it.name()}`),
    ]);
  const program = await createProgram([]);
  return {
    program,
    all: below(program, '').filter(({ command }) => !command.description().startsWith('Subcommands:')),
  };
}

const configKeys = (shape, prefix = ''): string[][] =>
  Object.entries<any>(shape.properties ?? shape.items?.properties ?? {}).flatMap(([name, it]) => [
    [prefix + name, it.description ?? ''],
    ...configKeys(it, `${prefix}${name}.`),
  ]);

/** By path below `docs/reference/`. */
export async function referencePages() {
  const { program, all } = await commands();
  const options = (command) => command.options.map(({ flags, description }) => [code(flags), description]);
  const describeCommand = ({ name, command }) => [
    `## ${[name, ...command.registeredArguments.map((it) => (it.required ? it.name().toUpperCase() : `[${it.name().toUpperCase()}]`) + (it.variadic ? '...' : ''))].join(' ')}`,
    command.description() + (command.alias() ? ` Also ${code(command.alias())}.` : ''),
    table(
      ['Takes', 'Meaning'],
      [...command.registeredArguments.map((it) => [it.name().toUpperCase(), it.description]), ...options(command)],
    ),
  ];
  const toolsOf = (set: string) =>
    TOOLS.filter((it) => it.set === set).map((it) => [
      code(it.name),
      it.description,
      Object.keys(it.fields).map(code).join(', '),
    ]);
  const settings = Object.entries<any>(contributes.configuration.properties).map(([name, it]) => [
    code(name),
    code(JSON.stringify(it.default)),
    it.description ?? it.markdownDescription,
  ]);
  return {
    'commands.md': page(
      'Commands',
      'Exit status: 0 done, 1 failed or found problems, 2 wrong usage.',
      table(['Every command takes', 'Meaning'], options(program)),
      ...all.flatMap(describeCommand),
    ),
    'tools.md': page(
      'MCP tools',
      ...TOOL_SETS.flatMap((set) => [`## ${set}`, table(['Tool', 'Does', 'Takes'], toolsOf(set))]),
    ),
    'settings.md': page(
      'Settings',
      '## In the editor',
      table(['Setting', 'Default', 'Meaning'], settings),
      '## In `ai-context.yaml`',
      table(
        ['Key', 'Meaning'],
        configKeys(CONFIG_SHAPE).map(([key, meaning]) => [code(key), meaning]),
      ),
      '## Editor commands',
      table(
        ['Command', 'Id'],
        contributes.commands.map(({ title, command }) => [title, code(command)]),
      ),
    ),
  };
}

/** Every name that users' programs may rely on, one a line. */
export async function publicSurface() {
  const library = ts.createSourceFile(
    'library.ts',
    fs.readFileSync(join(root, 'server/src/engine/library/index.ts'), 'utf8'),
    ts.ScriptTarget.Latest,
  );
  const exported = library.statements.flatMap(
    (it: any) => it.exportClause?.elements ?? (it.modifiers?.[0]?.kind === ts.SyntaxKind.ExportKeyword ? [it] : []),
  );
  const { program, all } = await commands();
  return [
    ...exported.map(({ name }) => `export ${name.text}`),
    ...Object.keys(OPERATIONS).map((name) => `operation ${name}`),
    ...[{ name: 'ai-context', command: program }, ...all].flatMap(({ name, command }) =>
      ['', ...command.aliases(), ...command.options.map(({ long }) => long)].map((it) =>
        `command ${name} ${it}`.trim(),
      ),
    ),
    ...TOOLS.flatMap(({ name, fields }) => ['', ...Object.keys(fields)].map((it) => `tool ${name} ${it}`.trim())),
    ...contributes.commands.map(({ command }) => `editor-command ${command}`),
    ...Object.keys(contributes.configuration.properties).map((name) => `setting ${name}`),
    ...configKeys(CONFIG_SHAPE).map(([key]) => `configuration ${key}`),
  ];
}
