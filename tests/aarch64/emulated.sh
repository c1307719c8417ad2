#!/bin/bash
# Runs a tree that was built for AArch64 under qemu: the programs and the barrier suite on the oldest
# CPU, and then kernels for newer ones.
# Usage: emulated.sh check-aarch64[-quick] PROGRAM...
set -u
export EMULATOR=qemu-aarch64 QEMU_CPU=cortex-a53
number=0
status=0

# run COMMAND...: its output is shown only if it fails.
run() {
  local output result=ok
  if ! output=$("$@" 2>&1); then
    result='not ok'
    status=1
    echo "# ${output//$'\n'/$'\n'# }"
  fi
  echo "$result $((++number)) - ${WEIR_CPU:-generic}: ${*#"${srcdir:?}/"}:" \
    "$(grep -c '^ok' <<<"$output") ok, $(grep -c '# SKIP' <<<"$output") skipped"
}

barriers() {
  run $EMULATOR ./weir-barriers --tap --platform Weir --save tests/barriers "$@"
}

# on_newer_cpu LLVM-NAME QEMU-NAME
on_newer_cpu() {
  local -x WEIR_CPU=$1 QEMU_CPU=$2
  barriers
  barriers --random 20 --extensions
  run $EMULATOR tests/builtins/test_facts small
  run $EMULATOR tests/builtins/test_half arithmetic
  run $EMULATOR tests/kernels/forms
}

for program in "${@:2}"; do
  run $EMULATOR "$program"
done
if [[ $1 == *-quick ]]; then
  barriers
  WEIR_CPU=neoverse-n1 QEMU_CPU=neoverse-n1 barriers --random 10 --extensions
else
  run bash "$srcdir/tests/barriers/suite.sh" 14
  # LSE atomics and half arithmetic, with the pages of 64 KiB that some servers have.
  QEMU_PAGESIZE=65536 on_newer_cpu neoverse-n1 neoverse-n1
  on_newer_cpu neoverse-v2 max,sve128=on,pauth-impdef=on
fi
echo "1..$number"
exit $status
