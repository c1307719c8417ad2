#!/bin/bash
# The named cases and COUNT random kernels of each kind, under each method, with and without
# optimisation.
# Usage: suite.sh [COUNT [FIRST-SEED]]
set -u
count=${1:-5}
seed=${2:-0}
number=0
status=0

# Nothing may be skipped, and the platform must be Weir.
run() {
  local title=$1 output result=ok
  shift
  output=$("${builddir:?}/weir-barriers" --platform Weir --save "$builddir/tests/barriers" "$@" 2>&1)
  if [[ $output != *' passed, 0 failed' ]]; then
    result='not ok'
    status=1
    echo "# ${output//$'\n'/$'\n'# }"
  fi
  echo "$result $((++number)) - $title: ${output##*$'\n'}"
}

echo 1..24
for method in simd replicate loops; do
  export WEIR_METHOD=$method
  for options in '' -cl-opt-disable; do
    title=$method${options:+ $options}
    run "$title, named" --options "$options"
    for kind in '' --early-returns --extensions; do
      run "$title${kind:+ $kind}, from seed $seed" --options "$options" ${kind:+"$kind"} \
        --random "$count" --seed "$seed"
      seed=$((seed + count))
    done
  done
done
exit $status
