#!/bin/bash
# The named cases and COUNT random kernels, under each method, with and without optimisation.
# Usage: suite.sh [COUNT [FIRST-SEED]]
set -u
count=${1:-12}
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

echo 1..18
for method in simd replicate loops; do
  export WEIR_METHOD=$method
  for options in '' -cl-opt-disable; do
    title=$method${options:+ $options}
    run "$title, named" --options "$options"
    run "$title, from seed $seed" --options "$options" --random $((count - count / 3)) --seed "$seed"
    run "$title, early returns from seed $((seed + count))" --options "$options" \
      --random $(((count + 2) / 3)) --seed $((seed + count)) --early-returns
    seed=$((seed + 2 * count))
  done
done
exit $status
