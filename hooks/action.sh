#!/bin/bash
# The one step of action.yml. It takes the linter from programs/, or else from a release.
set -euf

case $RUNNER_OS/$RUNNER_ARCH in
Linux/X64) target=x86_64-linux ;;
Linux/ARM64) target=aarch64-linux ;;
macOS/X64) target=x86_64-macos ;;
macOS/ARM64) target=aarch64-macos ;;
Windows/X64 | Windows/ARM64) target=x86_64-windows ;;
*)
    echo "::error::There is no mcp-lint for $RUNNER_OS on $RUNNER_ARCH"
    exit 2
    ;;
esac

download() {
    version=$(sed -n 's/^project([^ ]* VERSION \([0-9.]*\).*/\1/p' "$GITHUB_ACTION_PATH/CMakeLists.txt")
    stem=mcp-lint-$version-$target
    cd "$(mktemp -d)"
    gh release download "v$version" --pattern "$stem.*" --pattern SHA256SUMS
    if command -v sha256sum >/dev/null; then check=(sha256sum); else check=(shasum -a 256); fi
    grep -F " $stem." SHA256SUMS | "${check[@]}" -c -
    if [ -e "$stem.zip" ]; then unzip -q "$stem.zip"; else tar xzf "$stem.tar.gz"; fi
    folder=$PWD/$stem
    cd "$OLDPWD"
}

folder=$GITHUB_ACTION_PATH/programs/$target
[ -d "$folder" ] || download

paths=()
while IFS= read -r path; do
    [ -z "$path" ] || paths+=("$path")
done <<<"$PATHS"

# shellcheck disable=SC2086 # it holds several words
exec "$folder/mcp-lint" --no-env --format github $ARGS -- "${paths[@]:-.}"
