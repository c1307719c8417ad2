#!/bin/bash
# Fills a folder with SPIR-V modules for the fuzzer to start from.
# Usage: spirv-seeds.sh CLANG FOLDER
set -eu
tests=$(dirname "$0")/..
for source in "$tests"/barriers/cases/[cs]*.cl; do
  # Its back end gives up on a few.
  "$1" --target=spirv64 -cl-std=CL3.0 -O2 -w -c "$source" -o "$2/$(basename "$source" .cl).spv" \
    2>/dev/null || true
done
for source in "$tests"/spirv/modules/*.spvasm; do
  cat "$tests/spirv/start.spvasm" "$source" |
    spirv-as --target-env spv1.4 - -o "$2/$(basename "$source" .spvasm).spv"
done
