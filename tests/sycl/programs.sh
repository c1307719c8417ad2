#!/bin/bash
# Runs each program of some executables, plainly and under the checker, which must find nothing.
# Then race.cpp's race must be reported in the terms of its source.
# Usage: programs.sh EXECUTABLE...
set -u
export SYCL_DEVICE_ALLOWLIST=BackendName:opencl
number=0 failures=0

# try TITLE COMMAND...
try() {
  local output result=ok
  if ! output=$("${@:2}" 2>&1); then
    result='not ok' failures=$((failures + 1))
    echo "# ${output//$'\n'/$'\n'# }"
  fi
  echo "$result $((++number)) - $1"
}

# prints PATTERN... -- COMMAND...
prints() {
  local patterns=() pattern output
  while [[ $1 != -- ]]; do
    patterns+=("$1")
    shift
  done
  output=$("${@:2}" 2>&1)
  echo "$output"
  for pattern in "${patterns[@]}"; do
    grep -qE -- "$pattern" <<<"$output" || return
  done
}

for executable; do
  names=$("$executable") || exit
  for name in $names; do
    try "${executable##*/} $name" "$executable" "$name"
    try "${executable##*/} $name, checked" "${builddir:?}/weir-check" "$executable" "$name"
  done
done

for level in O2 O0; do
  race=$builddir/tests/sycl/race-$level
  try "race-$level is reported" prints "race.cpp:1[23]:[0-9]+: race: in kernel 'main::.*::Reverse'" \
    'local tile\[' 'tile\[me\] = me;' 'out\[me\] = tile\[63 - me\];' -- "$builddir/weir-check" "$race"
done
try 'race-O2 is explained' prints '^kernel .*::Reverse: ' 'line 13: store to out: contiguous' -- \
  env WEIR_EXPLAIN=1 "$builddir/tests/sycl/race-O2"
echo "1..$number"
((failures == 0))
