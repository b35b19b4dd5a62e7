import * as vscode from 'vscode';
import type { Subject } from '../commands/target';
import type { Context } from '../context';
import { describePlace, editorLocation, type Place } from '../locations';
import type { Server } from '../server';

export interface ChatTurn extends Context {
  request: vscode.ChatRequest;
  history: vscode.ChatContext['history'];
  reply: Reply;
  token: vscode.CancellationToken;
}

export type ChatCommand = (turn: ChatTurn) => Promise<void>;

/** Writes a chat response, and keeps what it said for the turns that follow. */
export class Reply {
  /** `target` is what the answer was about, for follow-ups. */
  readonly metadata: { references: string[]; answer: string; target?: string; candidates?: Subject[] } = {
    references: [],
    answer: '',
  };

  constructor(
    private readonly server: Server,
    readonly stream: vscode.ChatResponseStream,
  ) {}

  markdown(markdown: string): void {
    this.metadata.answer += markdown;
    this.stream.markdown(markdown);
  }

  /** A list item whose text comes from the project, followed by a link to its evidence. */
  item(text: string, place?: Place): void {
    this.metadata.answer += `\n- ${text}`;
    this.stream.markdown(new vscode.MarkdownString('\n- ').appendText(text.replace(/\s+/g, ' ')).appendMarkdown(' '));
    if (!place) return;
    this.metadata.references.push(describePlace(this.server, place));
    this.stream.anchor(editorLocation(this.server, place));
  }

  /** Adds to the references above the answer. */
  reference(place: Place): void {
    const described = describePlace(this.server, place);
    if (this.metadata.references.includes(described)) return;
    this.metadata.references.push(described);
    const location = editorLocation(this.server, place);
    this.stream.reference(place.line ? location : location.uri);
  }
}
