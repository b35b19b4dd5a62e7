import { runGit } from '../../platform/git';
import { type Checkout, headsOf } from '../checkout';
import { remembered } from '../remembered';
import { committedSymbol, type FilePlace } from './committed';

/** A symbol that left its file more changes ago than this is not looked for. */
const MAX_CHANGES = 10;

/** The latest commit that has a symbol which is now gone from its file. */
export async function lastCommitWith(
  checkout: Checkout,
  { repo, path }: FilePlace,
  qualifiedName: string,
): Promise<string | undefined> {
  const { project } = checkout;
  const head = headsOf(checkout).get(repo)?.commit;
  const root = project.repositories.find(({ id }) => id === repo)?.root;
  if (!head || !root) return undefined;
  const args = [`-${MAX_CHANGES}`, '--first-parent', '--format=%P', head, '--', path];
  const log = await remembered([root, args], () => runGit(root, 'log', args)).catch(() => '');
  const beforeEachChange = log.match(/^\w+/gm) ?? [];
  for (const commit of [head, ...beforeEachChange])
    if ((await committedSymbol(project, { repo, path, commit }, qualifiedName)) !== undefined) return commit;
  return undefined;
}
