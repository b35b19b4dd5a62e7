export interface Progress {
  phase: 'scan' | 'parse' | 'link' | 'check' | 'save' | 'import' | 'analyze';
  done: number;
  /** 0 when not known yet. */
  total: number;
}

/** How a host follows and stops a long operation. */
export interface CallOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}
