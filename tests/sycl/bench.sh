#!/bin/bash
# Runs bench.cpp on Weir and on a peer, and fails if their results differ.
# Usage: bench.sh PROGRAM WEIR-ICD PEER-ICD
set -euo pipefail
export SYCL_DEVICE_ALLOWLIST=BackendName:opencl
own=$(OCL_ICD_VENDORS=$(realpath "$2") "$1")
peer=$(OCL_ICD_VENDORS=$(realpath "$3") "$1")

paste <(echo "$own") <(echo "$peer") | awk -F '\t' '
  function differs(a, b) { return !(a > 0 && a / b < 1.001 && b / a < 1.001) }
  NR == 1 {
    if ($1 != "Weir") { print "the first platform is " $1 ", not Weir"; exit status = 1 }
    printf "%-14s %-19s %-19s %s\n", "ms", $1, $2, "Lead"
    printf "%-14s %-9s %-9s %-9s %-9s %-9s %s\n", "", "buffers", "USM", "buffers", "USM", "buffers", "USM"
    next
  }
  {
    split($1, own, " ")
    split($2, peer, " ")
    is_wrong = differs(own[4], peer[4]) || differs(own[5], peer[5])
    status += is_wrong
    buffers += log(peer[2] / own[2])
    usm += log(peer[3] / own[3])
    printf "%-14s %-9.3f %-9.3f %-9.3f %-9.3f %-9.2f %.2f%s\n", own[1], own[2], own[3], peer[2],
      peer[3], peer[2] / own[2], peer[3] / own[3], is_wrong ? "  the results differ" : ""
  }
  END {
    if (NR > 1)
      printf "%-54s %-9.2f %.2f\n", "geometric mean", exp(buffers / (NR - 1)), exp(usm / (NR - 1))
    exit status > 0
  }'
