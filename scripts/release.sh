#!/usr/bin/env bash
# Publishes the release of a pushed tag and moves its major tag. Safe to run again.
set -euo pipefail
tag=$1
major=${tag%%.*}

if ! grep -qxF "__version__ = \"${tag#v}\"" src/lld_guard/__init__.py; then
  echo "The tag $tag is not the version in src/lld_guard/__init__.py." >&2
  exit 1
fi
gh release view "$tag" >/dev/null 2>&1 || gh release create "$tag" --verify-tag --generate-notes

newest=$(git tag --list "$major.*" --sort=version:refname | grep -E '^v[0-9]+\.[0-9]+\.[0-9]+$' | tail -n 1)
if [[ $tag != "$newest" ]]; then
  echo "$major stays where it is, since $newest is newer."
  exit 0
fi
sha=$(git rev-parse "$tag^{commit}")
if git show-ref --quiet --verify "refs/tags/$major"; then
  gh api --silent --method PATCH "repos/{owner}/{repo}/git/refs/tags/$major" -f sha="$sha" -F force=true
else
  gh api --silent --method POST "repos/{owner}/{repo}/git/refs" -f ref="refs/tags/$major" -f sha="$sha"
fi
