import { dependsOn } from '../../model/dependencies';
import { type FileKey, splitFileKey } from '../../model/ids';
import { remembered } from '../../model/list-map';
import { type CodeFile, codeFileAt, type Evaluator } from '../api';

/** Where code usually stands that other files use without importing it. */
export const USUAL_PATHS = {
  models: /(^|\/|_)(models?|entities|orm|db|database|tables|users?)(\/.*)?\.py$|(^|\/)app\.py$/,
  userLoaders: /(^|\/)(\w*auth\w*|extensions|security|jwt|login|app|models?|users?)(\/\w+)?\.py$|^\w+\/__init__\.py$/,
  middleware: /(^|\/)(\w*middlewares?|decorators)(\/\w+)?\.py$/,
  /** What a server hands to browsers as it is, less the copies of libraries. */
  servedScripts:
    /^(?!.*(?:(?:^|\/)(?:libs?|vendors?|plugins|bower_components)\/|\.min\.js$))(?:.*\/)?(?:static|public|assets|www|wwwroot|js)\/.*\.js$/,
};
const LEFT_OUT = /(^|\/)(migrations|alembic|versions|tests?)\//;

type UsualKind = keyof typeof USUAL_PATHS;

const pathsByCodebase = new WeakMap<Evaluator['codebase'], Map<string, string[]>>();

/** The files of that kind in the evaluator's repository, each as a dependency. None, where they exceed `limit`. */
export function filesNamed(evaluator: Evaluator, kind: UsualKind, limit = Infinity): CodeFile[] {
  const { codebase, home } = evaluator;
  const listing = dependsOn.listing(home.repo, kind);
  evaluator.dependOn(listing);
  const isListed = (key: FileKey): boolean => key.startsWith(`${home.repo}:`) && isOfKind(splitFileKey(key).path, kind);
  const byListing = remembered(pathsByCodebase, codebase, () => new Map<string, string[]>());
  const paths = remembered(byListing, listing, () =>
    codebase.source
      .keys(isListed)
      .map((key) => splitFileKey(key).path)
      .sort(),
  );
  return paths.length > limit ? [] : paths.flatMap((path) => codeFileAt(evaluator, home.repo, path) ?? []);
}

/** The dependency keys of the answers of `filesNamed` that a file is in. */
export function listingsWith(key: FileKey): string[] {
  const { repo, path } = splitFileKey(key);
  const kinds = Object.keys(USUAL_PATHS) as UsualKind[];
  return kinds.filter((kind) => isOfKind(path, kind)).map((kind) => dependsOn.listing(repo, kind));
}

function isOfKind(path: string, kind: UsualKind): boolean {
  return USUAL_PATHS[kind].test(path) && !LEFT_OUT.test(path);
}
