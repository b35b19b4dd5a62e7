import { type CodeFile, codeFileAt, type Evaluator, pathsUnder } from '../api';

const LEFT_OUT = /(^|\/)(migrations|alembic|versions|tests?)\//;

const pathsByListing = new WeakMap<readonly string[], Map<RegExp, string[]>>();

/** The files of the evaluator's repository whose path matches, each as a dependency. None, where they exceed `limit`. */
export function filesNamed(evaluator: Evaluator, pattern: RegExp, limit = Infinity): CodeFile[] {
  const { repo } = evaluator.home;
  const listing = pathsUnder(evaluator, repo, '');
  const byPattern = pathsByListing.get(listing) ?? new Map<RegExp, string[]>();
  const paths = byPattern.get(pattern) ?? listing.filter((path) => pattern.test(path) && !LEFT_OUT.test(path));
  pathsByListing.set(listing, byPattern.set(pattern, paths));
  return paths.length > limit ? [] : paths.flatMap((path) => codeFileAt(evaluator, repo, path) ?? []);
}
