import * as vscode from 'vscode';
import type { Command } from '../commands/command';
import { type Context, messageOf } from '../context';
import { hasSavedLines, placeOf } from '../locations';
import { proposeKnowledge } from './analyze';
import { addDecision, supersedeDecision } from './decisions';
import { hoverAt } from './hover';
import { quickFixesFor, renamesFor } from './quick-fixes';
import { addKnowledge } from './record';
import {
  acceptSuggestion,
  confirmKnowledge,
  dismissSuggestion,
  editKnowledge,
  retireKnowledge,
  showDecision,
  showKnowledgeDiff,
  useAsEvidence,
} from './revise';

export const KNOWLEDGE_COMMANDS: Command[] = [
  addKnowledge,
  addDecision,
  proposeKnowledge,
  showKnowledgeDiff,
  confirmKnowledge,
  editKnowledge,
  retireKnowledge,
  showDecision,
  supersedeDecision,
  useAsEvidence,
  acceptSuggestion,
  dismissSuggestion,
];

const FILES: vscode.DocumentSelector = { scheme: 'file' };

export function registerKnowledgeFeatures({ server, log }: Context): vscode.Disposable[] {
  return [
    vscode.languages.registerCodeActionsProvider(
      FILES,
      {
        provideCodeActions: (document, _range, { diagnostics }) => [
          ...quickFixesFor(diagnostics),
          ...renamesFor(server, document, diagnostics),
        ],
      },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
    vscode.languages.registerHoverProvider(FILES, {
      async provideHover(document, position, token) {
        const range = document.getWordRangeAtPosition(position);
        const word = range && document.getText(range);
        const place = server.state.phase === 'ready' && hasSavedLines(document) && placeOf(server, document.uri);
        try {
          return place ? await hoverAt(server, { ...place, line: position.line + 1 }, word, token) : undefined;
        } catch (error) {
          // Most often the file is not indexed.
          log.debug(messageOf(error));
          return undefined;
        }
      },
    }),
  ];
}
