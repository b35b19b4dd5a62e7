import type { Surface } from '../model/surface';
import type { AssemblyInput } from './framework';

/** Joins the findings of all files. */
export function assembleSurface(_input: AssemblyInput): Surface {
  return { routes: [], screens: [], tables: [], requests: [], edges: [] };
}
