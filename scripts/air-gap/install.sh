#!/bin/sh
# Usage: ./install.sh [FOLDER]
# Verifies this folder, links the kevgate command into FOLDER (~/.local/bin), and imports the models into the cache folder.
set -eu

fail() {
  echo "install.sh: $1" >&2
  exit 1
}

here=$(CDPATH='' cd "$(dirname "$0")" && pwd)
bin=${1:-$HOME/.local/bin}
kevgate=$here/kevgate/bin/kevgate.js

command -v node >/dev/null || fail "kevgate needs Node.js 26 or later, and node is not on the PATH"
[ "$(node -p 'parseInt(process.versions.node)')" -ge 26 ] || fail "kevgate needs Node.js 26 or later, and this is $(node -v)"
platform=$(node -p 'process.platform + "-" + process.arch')
[ "$platform" = "$(cat "$here/PLATFORM")" ] || fail "this archive is for $(cat "$here/PLATFORM"), and this Node.js is $platform"

# macOS has shasum, and a small Linux only sha256sum.
if command -v shasum >/dev/null; then sum="shasum -a 256"; else sum=sha256sum; fi
(cd "$here" && $sum --check --quiet SHA256SUMS) || fail "the files above are damaged or missing, so nothing was installed"

for model in "$here"/models/*; do
  if [ -f "$model" ]; then node "$kevgate" models import "$model"; fi
done
mkdir -p "$bin"
ln -sf "$kevgate" "$bin/kevgate"
echo "The command is $bin/kevgate. It runs from $here, so keep that folder."
case ":$PATH:" in
*":$bin:"*) ;;
*) echo "$bin is not on your PATH. Add it with: export PATH=\"$bin:\$PATH\"" ;;
esac
