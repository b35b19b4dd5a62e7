import type { Surface } from '../model/surface';
import { FRAMEWORKS } from './index';
import type { AssemblyInput } from './shared/assembly-input';
import { assembleRequests } from './shared/requests/assemble';
import { assembleRoutes } from './shared/routing/assemble';
import { assembleTables } from './shared/tables/assemble';

/**
 * Joins the findings of all files. Lines may only be copied, and compared within one file, and the names of calls only
 * be compared: an edit that merely shifts them is then answered without assembling again (see `Shifts`).
 */
export function assembleSurface(input: AssemblyInput): Surface {
  const { routes, screens, edges: handles } = assembleRoutes(input, FRAMEWORKS);
  const { tables, edges: accesses } = assembleTables(input, FRAMEWORKS);
  const { requests, edges: sent } = assembleRequests(input, routes, FRAMEWORKS);
  return { routes, screens, tables, requests, edges: [...sent, ...handles, ...accesses] };
}
