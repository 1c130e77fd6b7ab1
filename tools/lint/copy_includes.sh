#!/usr/bin/env bash
# copy_includes.sh TOOLS SOURCE GENERATED FOLDER: copies SOURCE and every header of ours that it includes into FOLDER.
set -euo pipefail
tools=$1 source=$2 generated=$3 folder=$4

# The libraries' headers are not searched, which makes this quick. -MG lists them as missing.
rule=$("$tools/cc/bin/x86_64-conda-linux-gnu-gcc" -std=c++23 -DNDEBUG -MM -MG -nostdinc -I. -I"$generated" "$source")
files=()
for word in $rule; do
  [[ ! -f $word ]] || files+=("$word")
done
cp --dereference --parents --no-preserve=mode "${files[@]}" "$folder"
