export interface Progress {
  phase: 'scan' | 'parse' | 'link' | 'check' | 'save' | 'import' | 'analyze';
  done: number;
  /** 0 when not known yet. */
  total: number;
}

/** How a host follows and stops a long operation. */
export interface CallOptions {
  /** Names the caller where several agents share a checkout, so that each keeps to its own task. */
  owner?: string;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}
