import type { Surface } from '../model/surface';
import type { AssemblyInput } from './framework';
import { assembleRequests } from './requests/assemble';
import { assembleRoutes } from './routes/assemble';
import { assembleTables } from './tables/assemble';

/**
 * Joins the findings of all files. Lines may only be copied, and compared within one file, and the names of calls only
 * be compared: an edit that merely shifts them is then answered without assembling again (see `Shifts`).
 */
export function assembleSurface(input: AssemblyInput): Surface {
  const { routes, screens, edges: handles } = assembleRoutes(input);
  const { tables, edges: accesses } = assembleTables(input);
  const { requests, edges: sent } = assembleRequests(input, routes);
  return { routes, screens, tables, requests, edges: [...sent, ...handles, ...accesses] };
}
