/** Orders by code unit, so that a list comes out the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function compareLocations(
  a: { repo: string; path: string; line: number },
  b: { repo: string; path: string; line: number },
): number {
  return compareText(a.repo, b.repo) || compareText(a.path, b.path) || a.line - b.line;
}
