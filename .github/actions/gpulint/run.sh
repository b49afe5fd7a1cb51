#!/usr/bin/env bash
# The action's only step. action.yml describes the environment variables that it reads.
set -euo pipefail

temp_directory=$(mktemp -d)
trap 'rm -rf "$temp_directory"' EXIT

if [[ -n $GPULINT_PACKAGE ]]; then
  tar --extract --strip-components=1 --directory "$temp_directory" \
    --file "$(realpath -- "$GPULINT_PACKAGE")"
  gpulint=$temp_directory/bin/gpulint
elif ! gpulint=$(command -v gpulint); then
  source_directory=$(realpath "$GITHUB_ACTION_PATH/../../..")
  "$source_directory/tools/dev" build
  gpulint=$source_directory/build/bin/gpulint
fi

output_options=(--format github --output -)
[[ -z $GPULINT_SARIF ]] || output_options+=(--format sarif --output "$GPULINT_SARIF")
[[ -z $GPULINT_HTML ]] || output_options+=(--format html --output "$GPULINT_HTML")

# xargs splits GPULINT_ARGS into arguments and handles quotes, without shell expansion.
xargs --no-run-if-empty printf '%s\0' <<<"$GPULINT_ARGS" >"$temp_directory/args"
mapfile -d '' args <"$temp_directory/args"

"$gpulint" "${output_options[@]}" "${args[@]}"
