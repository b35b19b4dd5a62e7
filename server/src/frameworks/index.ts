import type { Framework } from './framework';
import { TABLE_FRAMEWORKS } from './tables';

export const FRAMEWORKS: readonly Framework[] = [...TABLE_FRAMEWORKS];
