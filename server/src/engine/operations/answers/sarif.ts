import { VERSION } from '../../../platform/version';
import { posix } from 'node:path';
import type { Location } from '../../../model/ids';
import type { Project } from '../../../model/project';
import type { Severity } from '../../../model/review';
import { pathWithin } from '../../../platform/files';
import { findCheckout } from '../../../platform/git-files';

export interface SarifProblem extends Location {
  rule: string;
  message: string;
  /** A warning where absent. */
  severity?: Severity;
  affected?: Location[];
  /** The text at `column`, and what should stand there. */
  column?: number;
  reference?: string;
  replacement?: string;
}

/** A path as CI services expect it: from the top of the git checkout, or else from the project's root. */
export function pathFromCheckout(project: Project, { repo, path }: Location): string {
  const root = project.repositories.find(({ id }) => id === repo)?.root ?? project.root;
  const top = findCheckout(project.root)?.top ?? project.root;
  return posix.join(pathWithin(top, root) ?? repo, path);
}

/** SARIF 2.1.0. `rules` describes each rule by its id. */
export function toSarif(project: Project, problems: readonly SarifProblem[], rules: Record<string, string>): object {
  const artifactOf = (place: Location): object => ({
    uri: pathFromCheckout(project, place).split('/').map(encodeURIComponent).join('/'),
  });
  const results = problems.map((problem) => {
    const { rule, severity = 'warning', message, line, column, reference, replacement, affected } = problem;
    const artifactLocation = artifactOf(problem);
    const startColumn = column ?? 1;
    const region = { startLine: line, endLine: line, startColumn, endColumn: startColumn + (reference?.length ?? 0) };
    const replacements = [{ deletedRegion: region, insertedContent: { text: replacement } }];
    return {
      ruleId: rule,
      level: severity,
      // Brackets would make links.
      message: { text: message.replace(/[\\[\]]/g, '\\$&') },
      locations: [{ physicalLocation: { artifactLocation, region } }],
      relatedLocations: affected?.map((it, id) => ({
        id,
        physicalLocation: { artifactLocation: artifactOf(it), region: { startLine: it.line } },
      })),
      fixes: replacement === undefined ? undefined : [{ artifactChanges: [{ artifactLocation, replacements }] }],
    };
  });
  const descriptors = Object.entries(rules).map(([id, text]) => ({
    id,
    shortDescription: { text },
    fullDescription: { text },
    help: { text },
  }));
  const driver = { name: 'ai-context', version: VERSION, rules: descriptors };
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, results }],
  };
}
