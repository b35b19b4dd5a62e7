import * as z from 'zod';
import type { AnalysisReport } from '../../../knowledge/providers/analysis';
import type { CallOptions } from '../../../model/progress';
import type { SkippedFile } from '../../../model/project';
import { branchPolicyWarning } from '../../../project/git-state';
import { missingRepositoryWarning } from '../../../project/repositories';
import { prepareCommitHistories } from '../../../retrieval/sources/commit-history';
import { escapeMarkdown, inlineCode } from '../../../text/markdown';
import { count } from '../../../text/plural';
import { runOperation } from '../../operation';
import type { Session } from '../../session';
import { publish } from '../../session/publish';
import { renderAnalysis } from '../analysis/render';
import { coverageSummary } from './coverage-summary';
import { precise as typeCheck } from './precise';

/** What `init`, `refresh` and `reset` answer. */
export interface IndexReport {
  projectId: string;
  stateDir: string;
  recordsDir: string;
  files: number;
  /** Files that were parsed anew. */
  parsed: number;
  /** Files that were linked anew. */
  linked: number;
  symbols: number;
  routes: number;
  tables: number;
  skipped: SkippedFile[];
  /** One sentence on what the index does not see, if anything. */
  coverage?: string;
  warnings: string[];
  /** The files whose instruction block was written. */
  instructions?: string[];
  /** Present where a model was to be asked. */
  analysis?: AnalysisReport;
}

export const preciseField = z
  .boolean()
  .default(false)
  .describe('Wait for the type checker to settle the calls that the linker could not.');

const MAX_SKIPPED_SHOWN = 5;

export async function refreshIndex(
  session: Session,
  { rebuild, precise }: { rebuild?: boolean; precise?: boolean },
  call: CallOptions,
): Promise<IndexReport> {
  const state = await session.state();
  const { projectId, stateDir, recordsDir } = state;
  const histories = prepareCommitHistories(session.project, state);
  const { index, parsed, linked } = await session.update({ rebuild }, call);
  const { files = 0, symbols = 0, routes = 0, tables = 0 } = (await publish(session, index, call)).counts;
  await histories;
  const skipped = [...index.skipped()];
  const problem = precise ? (await runOperation(typeCheck, session, {}, call)).problem : undefined;
  return {
    projectId,
    stateDir,
    recordsDir,
    files,
    parsed,
    linked,
    symbols,
    routes,
    tables,
    skipped,
    coverage: await coverageSummary(session, index),
    warnings: [...repositoryWarnings(session), ...(problem ? [problem] : [])],
  };
}

export function repositoryWarnings({ project }: Session): string[] {
  return project.repositories.flatMap(
    (repository) => missingRepositoryWarning(repository) ?? branchPolicyWarning(repository) ?? [],
  );
}

export function renderIndexReport(report: IndexReport): string {
  const found = [count(report.symbols, 'symbol'), count(report.routes, 'route'), count(report.tables, 'table')];
  const lines = [`Indexed ${count(report.files, 'file')} (${report.parsed} parsed): ${found.join(', ')}.`];
  // Images are skipped in every project; the files worth naming are the others.
  const notable = report.skipped.filter(({ reason }) => reason !== 'binary file');
  const binary = report.skipped.length - notable.length;
  if (report.skipped.length) {
    lines.push(
      '',
      notable.length
        ? `Skipped ${count(report.skipped.length, 'file')}${binary ? `, ${binary} of them binary` : ''}:`
        : `Skipped ${count(binary, 'binary file')}.`,
    );
  }
  lines.push(
    ...notable
      .slice(0, MAX_SKIPPED_SHOWN)
      .map(({ path, reason }) => `- ${inlineCode(path)}: ${escapeMarkdown(reason)}`),
  );
  if (notable.length > MAX_SKIPPED_SHOWN)
    lines.push(`- and ${notable.length - MAX_SKIPPED_SHOWN} more; \`--json\` lists all`);
  if (report.coverage) lines.push('', `${escapeMarkdown(report.coverage)} \`ai-context coverage\` says more.`);
  if (report.instructions?.length) {
    lines.push('', `Wrote the instruction block to ${report.instructions.map(inlineCode).join(', ')}.`);
  }
  if (report.analysis && report.analysis.status !== 'failed') lines.push('', renderAnalysis(report.analysis));
  lines.push(...report.warnings.flatMap((warning) => ['', `Warning: ${escapeMarkdown(warning)}`]));
  return [...lines, '', `State: ${inlineCode(report.stateDir)}`].join('\n');
}
