import type { Framework } from './framework';

export const FRAMEWORKS: readonly Framework[] = [];
