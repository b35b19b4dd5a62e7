import type { ReferenceCheck } from '../references/lost-imports';
import { lostOverrides } from './lost-overrides';
import { misusedMembers } from './member-kinds';
import { narrowOverrides } from './narrow-overrides';
import { narrowedQueries } from './narrowed-queries';
import { misreadResults } from './result-shapes';
import { misusedValues } from './value-kinds';
import { wrappedExports } from './wrapped-exports';

/** Every name still leads somewhere, but to something that unedited code does not fit. */
export const MISUSES: ReferenceCheck[] = [
  misusedMembers,
  misusedValues,
  wrappedExports,
  misreadResults,
  narrowedQueries,
  lostOverrides,
  narrowOverrides,
];
