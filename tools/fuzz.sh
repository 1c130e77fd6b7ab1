#!/usr/bin/env bash
# fuzz.sh FUZZER SECONDS [TARGET...]: runs libFuzzer on each target in turn. The corpus lasts, outside the checkout.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."
fuzzer=$1 seconds=$2 seeds=operator/fuzz/seeds
work=${SPARK_OPERATOR_TOOLS:?run this through ./dev}/cache/fuzz
shift 2
(($#)) || mapfile -t all < <(ls $seeds)
mkdir -p "$work"

# The fields of the CRDs and of the embedded types, and Spark's properties.
{
  grep -rhoP '^\s*\K\w+(?=:)' helm/spark-operator/files/crds
  grep -hoP '[ "]\K[a-z]\w+(?=:)' operator/schema/kubernetes_types.cc
  grep -hoP 'spark\.[\w.]+' docs/spark-properties.md
} | sort -u | grep -xE '.{1,64}' | sed 's/.*/"&"/' >"$work/words"

code=0
for target in "$@" "${all[@]}"; do
  [[ -d $seeds/$target ]] || { echo "fuzz: $target is not a folder in $seeds" >&2 && exit 2; }
  mkdir -p "$work/$target"
  more=()
  [[ $target != manifest ]] || more=(examples)
  [[ $target != @(manifest|spec|status) ]] || more+=(-dict="$work/words")
  # A finding lands among the seeds, where the unit tests replay it.
  if FUZZ_TARGET=$target "$fuzzer" -max_total_time="$seconds" -max_len=4096 -timeout=10 -detect_leaks=0 \
    -artifact_prefix="$seeds/$target/" "$work/$target" "$seeds/$target" "${more[@]}" >"$work/log" 2>&1; then
    echo "$target: $(grep DONE "$work/log")"
  else
    code=1
    echo "$target: FAILED"
    grep -vE '^(#[0-9]+\s|INFO)' "$work/log" | cut -c1-240 | tail -n 60
  fi
done
exit $code
