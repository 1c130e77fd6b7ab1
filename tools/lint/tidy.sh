#!/usr/bin/env bash
# tidy.sh TOOLS SOURCE STAMP GENERATED: clang-tidy against the pinned compiler's headers. Silent on success.
set -euo pipefail
tools=$1 source=$2 stamp=$3 generated=$4
target=x86_64-conda-linux-gnu
standard=("$tools/cc/lib/gcc/$target"/*/include/c++)

if ! "$tools/lint/bin/clang-tidy" --quiet --config-file=.clang-tidy "$source" -- -std=c++23 -DNDEBUG -I. -I"$generated" \
  --sysroot="$tools/cc/$target/sysroot" -nostdinc++ -isystem "${standard[0]}" -isystem "${standard[0]}/$target" \
  -isystem "$tools/cc/include" -isystem "$tools/prometheus-cpp/include" >"$stamp" 2>&1; then
  cat "$stamp" >&2
  exit 1
fi
