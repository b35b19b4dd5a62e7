import type { Progress } from '../../model/progress';
import { describeProgress } from '../progress-text';

const WIDTH = 24;
const REDRAW_MS = 80;
const ERASE_LINE = '\r\x1b[2K';

export interface ProgressBar {
  show: (progress: Progress) => void;
  clear: () => void;
}

/** One line on a terminal. A command that ends before the first redraw shows none. */
export function progressBar(terminal: { write(text: string): unknown; columns?: number }, now = Date.now): ProgressBar {
  let drawnAt = now();
  let visible = false;
  return {
    show(progress) {
      if (now() - drawnAt < REDRAW_MS) return;
      drawnAt = now();
      visible = true;
      const filled = progress.total > 0 ? Math.round(WIDTH * Math.min(1, progress.done / progress.total)) : 0;
      const line = `${'█'.repeat(filled)}${'░'.repeat(WIDTH - filled)} ${describeProgress(progress)}`;
      terminal.write(ERASE_LINE + line.slice(0, (terminal.columns || 80) - 1));
    },
    clear() {
      if (visible) terminal.write(ERASE_LINE);
      visible = false;
    },
  };
}
