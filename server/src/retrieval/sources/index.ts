import { codeIndex } from './code-index';
import { filesystem } from './filesystem';
import { git } from './git';
import type { Source } from './source';

/** The frameworks that every project has. One more is its own module and a line here. */
export const BUILT_IN_SOURCES: readonly Source[] = [codeIndex, filesystem, git];
