import type { Connection } from 'vscode-languageserver/node';
import { UserError } from '../../model/errors';
import type { Progress } from '../../model/progress';
import { describeProgress } from '../progress-text';
import { Diagnostics } from './diagnostics';
import type { ReviewOutcome, ServerNotifications, ServerState } from './protocol';

/** Work that ends sooner shows no progress, so a save does not make the status bar flicker. */
const PROGRESS_INTERVAL_MS = 200;

/** All that the server tells the editor unasked. */
export interface Channel {
  diagnostics: Diagnostics;
  state(state: ServerState): void;
  review(outcome: ReviewOutcome): void;
  progress(id?: number): { report: (progress: Progress) => void; end: () => void };
  log(message: string): void;
  logError(error: unknown): void;
}

export function createChannel(connection: Connection): Channel {
  function send<Method extends keyof ServerNotifications>(method: Method, params: ServerNotifications[Method]): void {
    void connection.sendNotification(method, params);
  }
  return {
    diagnostics: new Diagnostics(connection),
    state: (state) => send('aiContext/state', state),
    review: (outcome) => send('aiContext/review', outcome),
    progress(id) {
      const startedAt = Date.now();
      let sentAt = startedAt;
      return {
        report(progress) {
          if (Date.now() - sentAt < PROGRESS_INTERVAL_MS) return;
          sentAt = Date.now();
          send('aiContext/progress', { id, message: describeProgress(progress) });
        },
        end() {
          if (sentAt > startedAt) send('aiContext/progress', { id });
        },
      };
    },
    log: (message) => connection.console.info(message),
    logError: (error) =>
      connection.console.error(
        (error instanceof Error && (error instanceof UserError ? error.message : error.stack)) || String(error),
      ),
  };
}
