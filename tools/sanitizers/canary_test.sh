#!/usr/bin/env bash
# Passes only under --config=asan: each planted fault must be reported and must end the program.
set -euo pipefail
canary=$1

expect_report() {
  local report
  if report=$("$canary" "$1" 2>&1) || [[ $report != *"$2"* ]]; then
    echo "$1 went unreported: $report" >&2
    exit 1
  fi
}

"$canary"
expect_report heap-overflow 'AddressSanitizer: heap-buffer-overflow'
expect_report signed-overflow 'runtime error: signed integer overflow'
