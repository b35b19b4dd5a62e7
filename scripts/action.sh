#!/usr/bin/env bash
# The review step of action.yml. Its inputs arrive as variables, so that they stay text.
set -euo pipefail

cli() { node "$GITHUB_ACTION_PATH/dist/cli.js" "$@"; }

# The first push of a branch has no commit before it.
if [[ "$REVIEW_BASE" =~ ^0*$ ]]; then
  echo 'There is no base to compare with. Give one as the input "base".'
  exit 0
fi

# A checkout is one commit deep by default. That of a pull request is a merge, whose first parent is the base.
has_base() { git merge-base --end-of-options "$REVIEW_BASE" HEAD >/dev/null 2>&1; }
if [[ "$(git rev-parse --is-shallow-repository)" == true ]]; then
  for depth in 2 100 2000; do
    has_base || git fetch --quiet --no-tags --depth="$depth" --end-of-options origin "$(git rev-parse HEAD)" "$REVIEW_BASE" || break
  done
fi

# One index serves all three formats.
cli init --no-instructions >/dev/null
review() { cli review "--base=$REVIEW_BASE" --format "$1"; }

# Both an error finding and a failure to review exit 1, but only the first prints a report.
status=0
annotations=$(review github) || status=$?
[[ -n "$annotations" ]] || exit "$status"
echo "$annotations"

review markdown >>"$GITHUB_STEP_SUMMARY" || true
[[ -z "$REVIEW_SARIF" ]] || review sarif >"$REVIEW_SARIF" || true
[[ "$REVIEW_FAIL" != true ]] || exit "$status"
