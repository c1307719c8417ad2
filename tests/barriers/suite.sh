#!/bin/bash
# The named cases and COUNT random kernels of each kind, under each method, with and without
# optimisation, and then under the verifying build.
# With --verify, one of twelve parts of a run of COUNT random kernels under the verifying build.
# Usage: suite.sh [COUNT [FIRST-SEED]]
#        suite.sh --verify PART COUNT FIRST-SEED
set -u
KINDS=('' --early-returns --extensions --calls)
CPUS=('' haswell x86-64)
# A method, a value of WEIR_PLAN, and perhaps a build option.
SETTINGS=(
  'simd *,*,*' 'simd x,2,8' 'simd y,4,2' 'simd x,8,4' 'simd z,16,1' 'simd *,32,2' 'simd *,64,1'
  'simd y,*,4' 'simd x,*,2' 'simd *,1,*' 'simd *,*,* -cl-opt-disable' 'replicate *,*,*'
  'loops *,*,*' 'loops *,*,* -cl-opt-disable'
)
number=0
status=0

# Nothing may be skipped, and the platform must be Weir. A verifying build with many copies may take
# ten times as long as a plain one.
run() {
  local title=$1 output result=ok
  shift
  [[ ! ${WEIR_VERIFY-} ]] || set -- --timeout 600 "$@"
  output=$(${EMULATOR-} "${builddir:?}/weir-barriers" --platform Weir \
    --save "$builddir/tests/barriers" "$@" 2>&1)
  if [[ $output != *' passed, 0 failed' ]]; then
    result='not ok'
    status=1
    echo "# ${output//$'\n'/$'\n'# }"
  fi
  echo "$result $((++number)) - $title: ${output##*$'\n'}"
}

# run_random TITLE KIND COUNT [ARGUMENT...]: takes the next seeds.
run_random() {
  run "$1${2:+ $2}, from seed $seed" ${2:+"$2"} --random "$3" --seed "$seed" "${@:4}"
  seed=$((seed + $3))
}

run_suite() {
  local count=$1 method options title kind
  for method in simd replicate loops; do
    for options in '' -cl-opt-disable; do
      title=$method${options:+ $options}
      WEIR_METHOD=$method run "$title, named" --options "$options"
      WEIR_METHOD=$method WEIR_WARP=32 run "$title, warps" --options "$options" \
        "$(dirname "$0")/warps"
      for kind in "${KINDS[@]::3}"; do
        WEIR_METHOD=$method run_random "$title" "$kind" "$count" --options "$options"
      done
    done
  done
  export WEIR_METHOD=simd
  WEIR_LANES=64 run_random '64 lanes' '' "$count"
  WEIR_LANES=64 run '64 lanes, named'
  export WEIR_VERIFY=1
  run 'verified, named'
  WEIR_METHOD=loops run 'verified loops, named'
  for kind in "${KINDS[@]}"; do
    run_random verified "$kind" "$count"
  done
}

# Each part has one CPU and one kind, and shares its seeds among the settings.
run_verified_part() {
  local part=$1 total=$2 first=$seed index method plan options share end
  local cpu=${CPUS[part / ${#KINDS[@]}]} shares=$((${#CPUS[@]} * ${#KINDS[@]} * ${#SETTINGS[@]}))
  if [[ $cpu ]] && ! grep -qw avx2 /proc/cpuinfo; then
    echo "# This machine has no AVX2, so its own CPU stands in for $cpu."
    cpu=
  fi
  export WEIR_VERIFY=1 WEIR_CPU=$cpu
  for index in "${!SETTINGS[@]}"; do
    read -r method plan options <<<"${SETTINGS[index]}"
    share=$((part * ${#SETTINGS[@]} + index))
    seed=$((first + total * share / shares))
    end=$((first + total * (share + 1) / shares))
    ((end == seed)) || WEIR_METHOD=$method WEIR_PLAN=$plan run_random \
      "${cpu:-host} ${SETTINGS[index]}" "${KINDS[part % ${#KINDS[@]}]}" $((end - seed)) \
      --options "$options"
  done
}

if [[ ${1-} == --verify ]]; then
  seed=$4
  run_verified_part "$2" "$3"
else
  seed=${2:-0}
  run_suite "${1:-5}"
fi
echo "1..$number"
exit $status
