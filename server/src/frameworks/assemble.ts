import type { Surface } from '../model/surface';
import type { AssemblyInput } from './framework';
import { assembleRequests } from './requests/assemble';
import { assembleRoutes } from './routes/assemble';
import { assembleTables } from './tables/assemble';

/** Joins the findings of all files. */
export function assembleSurface(input: AssemblyInput): Surface {
  const { routes, screens, edges: handles } = assembleRoutes(input);
  const { tables, edges: accesses } = assembleTables(input);
  const { requests, edges: sent } = assembleRequests(input, routes);
  return { routes, screens, tables, requests, edges: [...sent, ...handles, ...accesses] };
}
