import type { Engine } from '../../engine/engine';
import { messageOf } from '../../model/errors';
import type { CallOptions } from '../../model/progress';
import { count } from '../../text/plural';
import { IdleTimer } from '../idle-timer';
import type { Channel } from './channel';
import type { Problem } from './diagnostics';
import { findScopeProblems, problemsOfReview } from './problems';
import type { Settings } from './protocol';

const VIEWS_AFTER_MS = 2000;
const VIEWS_AT_LATEST_MS = 30_000;
const DOCUMENTS_AFTER_MS = 1500;
const SCOPE_AFTER_MS = 500;
const REVIEW_AFTER_MS = 700;
const CHECKER_AFTER_MS = 20_000;

/** What can wait until the user pauses: the JSON views, the review, the checks of documents and scope, and the type checker's pass. */
export class IdleWork {
  private check?: AbortController;
  private reading?: AbortController;
  private reviewing?: AbortController;
  private readonly review = new IdleTimer(() => void this.runReview(), REVIEW_AFTER_MS);
  private readonly documents = new IdleTimer(() => void this.checkDocuments(), DOCUMENTS_AFTER_MS);
  private readonly scope = new IdleTimer(
    () => void this.attempt(async (engine) => this.onProblems({ scope: await findScopeProblems(engine) })),
    SCOPE_AFTER_MS,
  );
  private readonly views = new IdleTimer(
    () => void this.attempt((engine) => engine.flushViews()),
    VIEWS_AFTER_MS,
    VIEWS_AT_LATEST_MS,
  );
  private readonly checker = new IdleTimer(() => void this.runChecker(), CHECKER_AFTER_MS);

  constructor(
    private readonly engine: () => Promise<Engine>,
    private settings: Settings,
    private readonly channel: Channel,
    private readonly onChecked: () => Promise<void>,
    private readonly onProblems: (found: Partial<Record<'documents' | 'scope' | 'review', Problem[]>>) => void,
  ) {}

  /** The code has changed, which also outdates a pass that is running. */
  postpone(): void {
    this.views.postpone();
    this.postponeDocuments();
    this.stopChecker();
    if (this.settings.preciseWhenIdle) this.checker.postpone();
  }

  /** The files, the head or the task have changed. */
  postponeScope(): void {
    this.scope.postpone();
    this.postponeReview();
  }

  /** A review gives way to the save that outdates it. */
  postponeReview(): void {
    this.reviewing?.abort();
    this.review.postpone();
  }

  configure(settings: Settings): void {
    const before = this.settings;
    this.settings = settings;
    if (settings.documents?.join('\n') !== before.documents?.join('\n')) this.postponeDocuments();
    if (settings.reviewBase !== before.reviewBase || settings.reviewProblems !== before.reviewProblems)
      this.postponeReview();
    if (!settings.preciseWhenIdle) this.stopChecker();
    else if (!before.preciseWhenIdle) this.checker.postpone();
  }

  cancel(): void {
    this.views.cancel();
    this.documents.cancel();
    this.scope.cancel();
    this.review.cancel();
    this.reviewing?.abort();
    this.reading?.abort();
    this.stopChecker();
  }

  private postponeDocuments(): void {
    this.reading?.abort();
    this.documents.postpone();
  }

  private async checkDocuments(): Promise<void> {
    const { signal } = (this.reading = new AbortController());
    await this.attempt(
      async (engine) => {
        const { items } = await engine.run('documents', { documents: this.settings.documents }, { signal });
        if (!signal.aborted) this.onProblems({ documents: items });
      },
      { signal },
    );
  }

  private async runReview(): Promise<void> {
    const { signal } = (this.reviewing = new AbortController());
    const { reviewBase: base, reviewProblems = true } = this.settings;
    await this.attempt(
      async (engine) => {
        const outcome = await engine.run('review', { base }, { signal }).then(
          (review) => ({ review }),
          (error: unknown) => ({ problem: messageOf(error) }),
        );
        if (signal.aborted) return;
        this.channel.review(outcome);
        this.onProblems({
          review: reviewProblems && 'review' in outcome ? problemsOfReview(outcome.review.items) : [],
        });
      },
      { signal },
    );
  }

  private stopChecker(): void {
    this.checker.cancel();
    this.check?.abort();
  }

  private async runChecker(): Promise<void> {
    const { signal } = (this.check = new AbortController());
    const progress = this.channel.progress();
    await this.attempt(
      async (engine) => {
        const { asked, settled, problem } = await engine.run('precise', {}, { signal, onProgress: progress.report });
        this.channel.log(problem ?? `The type checker settled ${settled} of ${count(asked, 'call')}.`);
        if (settled > 0) await this.onChecked();
      },
      { signal },
    );
    progress.end();
  }

  private async attempt(job: (engine: Engine) => Promise<void>, { signal }: CallOptions = {}): Promise<void> {
    try {
      const engine = await this.engine();
      if (await engine.findState()) await job(engine);
    } catch (error) {
      if (!signal?.aborted) this.channel.logError(error);
    }
  }
}
