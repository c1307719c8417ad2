#!/bin/bash
# The driver exports only what the ICD loader needs, and links to no compiler.
set -u
library=$(cat "$OCL_ICD_VENDORS")

report() {
  if [ "$2" = "$3" ]; then echo "ok - $1"; else echo "not ok - $1: $2"; fi
}

echo 1..2
report "three exported functions" \
  "$(nm -D --defined-only "$library" | awk '$2 == "T" || $3 ~ /^(cl|weir)/ { print $3 }' | sort | xargs)" \
  "clGetExtensionFunctionAddress clGetPlatformInfo clIcdGetPlatformIDsKHR"
report "no LLVM, Clang or C++ library" \
  "$(objdump -p "$library" | grep -cE 'NEEDED.*(LLVM|clang|stdc\+\+|OpenCL)')" 0
