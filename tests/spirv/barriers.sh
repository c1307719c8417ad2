#!/bin/bash
# The barrier suite through SPIR-V that Clang makes, with and without its optimisation: some named
# cases and a few random kernels or, given COUNT, all the cases and COUNT random kernels.
# Usage: barriers.sh [COUNT [FIRST-SEED]]
set -u
count=${1:-8} seed=${2:-0} number=0 status=0
KINDS=('' --early-returns --extensions --calls)
LEVELS=(-O0 -O2)

# These steer round the faults of Clang 22's back end, which docs/spirv.md lists.
options=(-mllvm -spirv-ext=+SPV_ALTERA_arbitrary_precision_integers)
for type in {,u}{short,int,long}{2,3,4,8,16}; do
  options+=("-Dconvert_$type(x)=__builtin_convertvector(x,$type)")
done

# run LEVEL TITLE ARGUMENT...: a case that Clang's back end cannot compile is skipped.
run() {
  local output result=ok
  output=$("${builddir:?}/weir-barriers" --platform Weir --save "$builddir/tests/spirv" \
    --shrink "${SHRINK:-10}" --spirv "${LLVM_BINDIR:?}/clang $1 ${options[*]}" "${@:3}" 2>&1) || result='not ok'
  [[ ${output##*$'\n'} =~ ^[1-9][0-9]*' passed' ]] || result='not ok'
  [[ $result == ok ]] || status=1
  sed '1d; $d; s/^/# /' <<<"$output"
  echo "$result $((++number)) - $1, $2: ${output##*$'\n'}"
}

cases=("${srcdir:?}"/tests/barriers/cases/*.cl)
for index in "${!LEVELS[@]}"; do
  chosen=()
  for ((i = $# ? 0 : 4 * index; i < ${#cases[@]}; i += $# ? 1 : 8)); do
    # Clang's optimiser takes a division by zero for impossible, before Weir sees the code.
    [[ ${LEVELS[index]}:${cases[i]} == -O2:*/division-by-*zero.cl ]] || chosen+=("${cases[i]}")
  done
  run "${LEVELS[index]}" named "${chosen[@]}"
  for kind in "${KINDS[@]}"; do
    share=$((count / ${#LEVELS[@]} / ${#KINDS[@]}))
    run "${LEVELS[index]}" "random${kind:+ $kind}, from seed $seed" ${kind:+"$kind"} \
      --random "$share" --seed "$seed"
    seed=$((seed + share))
  done
done
echo "1..$number"
exit $status
