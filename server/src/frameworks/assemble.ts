import type { Surface } from '../model/surface';
import type { AssemblyInput } from './framework';
import { assembleTables } from './tables/assemble';

/** Joins the findings of all files. */
export function assembleSurface(input: AssemblyInput): Surface {
  const { tables, edges: accesses } = assembleTables(input);
  return { routes: [], screens: [], tables, requests: [], edges: accesses };
}
