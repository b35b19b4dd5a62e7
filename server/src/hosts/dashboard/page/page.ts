export interface Page {
  title: string;
  /**
   * Fills `container`. `attempt` runs work and shows its error, if any.
   * The function that it may return is called every second while the page is visible.
   */
  mount(container: HTMLElement, attempt: (work: () => Promise<unknown>) => void): (() => Promise<void>) | undefined;
}
