import { semanticsOf } from '../languages/file-kinds';
import type { IndexedFile } from '../model/graph';
import { addToList } from '../model/list-map';
import type { ProjectIndex } from '../model/project-index';
import { entriesByUrl } from '../model/surface';
import { type BlindSpot, blindSpot } from './blind-spot';
import { ROUTE_RULE, ruleAdvice } from './gap-spots';

const CONTROLLERS = /^(.*\/)?controllers?\//i;
const LEAST_FILES = 2;
const MOST_FILES_FOR_A_ROUTE = 5;

/** A repository that has controllers and hardly anything with a URL is likely built on a framework that we have not heard of. */
export function controllersWithoutRoutes(index: ProjectIndex): BlindSpot[] {
  const byRepository = new Map<string, IndexedFile[]>();
  for (const file of index.files())
    if (file.role === 'source' && CONTROLLERS.test(file.path) && semanticsOf(file.path))
      addToList(byRepository, file.repo, file);
  return [...byRepository].flatMap(([repo, files]) => {
    const [first] = files;
    const found = entriesByUrl(index.surface()).filter((it) => it.repo === repo).length;
    if (!first || files.length < LEAST_FILES || found * MOST_FILES_FOR_A_ROUTE >= files.length) return [];
    const folder = CONTROLLERS.exec(first.path)?.[0] ?? '';
    const remedy = ruleAdvice('PACKAGE#NAME', ROUTE_RULE);
    const message = `${found > 0 ? 'Hardly a' : 'No'} route was found, although ${folder} holds controllers. Their framework may not be read. ${remedy}`;
    return blindSpot('framework', folder, { repo, path: first.path, line: 1 }, message, files.length);
  });
}
