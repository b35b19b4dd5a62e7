import { join } from 'node:path';
import { DiagnosticSeverity, uinteger, type Connection, type Diagnostic } from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import type { Location } from '../../model/ids';
import type { TextEdit } from '../../model/review';
import type { ReferenceData } from './protocol';

export interface Problem extends Location {
  message: string;
  /** The id of the record that it is about. */
  code?: string;
  /** For a dead reference, which starts at `column`, from 1. Any other problem covers its line. */
  column?: number;
  reference?: string;
  replacement?: string;
  edits?: TextEdit[];
  isError?: boolean;
}

/** Keeps the Problems panel equal to a list, whether or not the files are open. */
export class Diagnostics {
  private published = new Map<string, string>();

  constructor(private readonly connection: Connection) {}

  publish(problems: Problem[], roots: Record<string, string>): void {
    const byFile = new Map<string, Diagnostic[]>(Array.from(this.published.keys(), (uri) => [uri, []]));
    for (const { repo, path, line, message, code, column = 1, reference, replacement, edits, isError } of problems) {
      const root = roots[repo];
      if (root === undefined) continue;
      const uri = URI.file(join(root, path)).toString();
      const start = { line: Math.max(0, line - 1), character: column - 1 };
      const range = {
        start,
        end: { ...start, character: reference ? start.character + reference.length : uinteger.MAX_VALUE },
      };
      const data: ReferenceData | undefined = reference ? { reference, replacement, edits } : undefined;
      const severity = isError ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning;
      const diagnostic = { range, message, code, data, severity, source: 'AI Context' };
      byFile.set(uri, [...(byFile.get(uri) ?? []), diagnostic]);
    }
    const before = this.published;
    this.published = new Map();
    for (const [uri, diagnostics] of byFile) {
      const text = JSON.stringify(diagnostics);
      if (diagnostics.length > 0) this.published.set(uri, text);
      if (before.get(uri) !== text) void this.connection.sendDiagnostics({ uri, diagnostics });
    }
  }
}
