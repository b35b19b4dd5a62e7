import type { BlindSpot } from '../../../server/src/coverage/blind-spot';
import { inEditorTerms } from '../editor-terms';
import { section, type TreeNode } from './tree';

/** What the index does not see, and could change what stands above it. */
export function blindSpotSection(label: string, spots: readonly BlindSpot[]): TreeNode[] {
  const rows = spots.map((spot) => ({
    label: spot.name,
    description: inEditorTerms(spot.message),
    tooltip: inEditorTerms(spot.message),
    icon: 'eye-closed',
    place: spot,
  }));
  return section(label, 'eye-closed', rows);
}
