/** Runs a job once nothing has postponed it for a while. */
export class IdleTimer {
  private timer?: NodeJS.Timeout;
  private firstAskedAt?: number;

  constructor(
    private readonly job: () => void,
    private readonly quietMs: number,
    /** So that a file which never stops changing cannot hold the job off for ever. */
    private readonly longestWaitMs = Infinity,
  ) {}

  postpone(): void {
    this.firstAskedAt ??= Date.now();
    clearTimeout(this.timer);
    const wait = Math.min(this.quietMs, this.firstAskedAt + this.longestWaitMs - Date.now());
    this.timer = setTimeout(
      () => {
        this.cancel();
        this.job();
      },
      Math.max(0, wait),
    );
  }

  cancel(): void {
    clearTimeout(this.timer);
    this.firstAskedAt = undefined;
  }
}
