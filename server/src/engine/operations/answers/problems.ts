import type { Location } from '../../../model/ids';
import type { Project } from '../../../model/project';
import { pathWithin } from '../../../platform/files';
import { VERSION } from '../../../platform/version';
import { escapeMarkdown } from '../../../text/markdown';
import { count } from '../../../text/plural';
import { placeWriter } from './lists';

const RULES = {
  'stale-knowledge': 'The code that a recorded claim or decision rests on has changed.',
  'dead-reference': 'A document names something that the project no longer has.',
  'unreadable-record': 'A record is malformed or holds merge markers.',
};

/** One finding of `check`. */
export interface Problem extends Location {
  rule: keyof typeof RULES;
  message: string;
  /** The record that it is about. */
  id?: string;
  column?: number;
  reference?: string;
  replacement?: string;
}

export function renderProblems(report: { items: Omit<Problem, 'rule'>[]; documents: number; notes: string[] }): string {
  const { items, documents, notes } = report;
  const place = placeWriter(items);
  return [
    ...items.map((item) => `- ${place(item)} ${escapeMarkdown(item.message)}`),
    ...(items.length ? [''] : []),
    `${items.length ? count(items.length, 'problem') : 'No problems'}; ${count(documents, 'document')} checked.`,
    ...notes.map(escapeMarkdown),
  ].join('\n');
}

/** SARIF 2.1.0, with paths from the project's root, as code scanning services expect them. */
export function toSarif(project: Project, problems: readonly Problem[]): object {
  const results = problems.map(({ rule, message, repo, path, line, column, reference, replacement }) => {
    const root = project.repositories.find(({ id }) => id === repo)?.root ?? project.root;
    const folder = pathWithin(project.root, root) ?? repo;
    const artifactLocation = {
      uri: [...(folder ? folder.split('/') : []), ...path.split('/')].map(encodeURIComponent).join('/'),
    };
    const region = { startLine: line, startColumn: column, endColumn: column && column + (reference?.length ?? 0) };
    const replacements = [{ deletedRegion: region, insertedContent: { text: replacement } }];
    return {
      ruleId: rule,
      level: 'warning',
      // Brackets would make links.
      message: { text: message.replace(/[\\[\]]/g, '\\$&') },
      locations: [{ physicalLocation: { artifactLocation, region } }],
      fixes: replacement === undefined ? undefined : [{ artifactChanges: [{ artifactLocation, replacements }] }],
    };
  });
  const rules = Object.entries(RULES).map(([id, text]) => ({ id, shortDescription: { text } }));
  const driver = { name: 'ai-context', version: VERSION, rules };
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, results }],
  };
}
