#!/bin/bash
# Each line "RUN(PREFIX): ARGUMENTS" of a file in cases/ is a test: weircc gets the file and those
# arguments, and FileCheck matches what it prints against the file's lines that start with PREFIX.
#
# The target is AVX512, whatever this machine is. "RUN(PREFIX) on AVX2 NEON: ..." is a test for each
# target that it names. Lines that start with PREFIX-AVX2, say, hold for that target alone, and
# [[#LANES]] is the number of floats in its vectors.
# Usage: filecheck.sh [FILE...]
: "${srcdir:?}" "${WEIRCC:?}" "${FILECHECK:?}"
set -o pipefail

declare -A OPTIONS=(
  [AVX512]='--target=x86_64-linux-gnu --cpu=x86-64-v4'
  [AVX2]='--target=x86_64-linux-gnu --cpu=x86-64-v3'
  [NEON]='--target=aarch64-linux-gnu --cpu=neoverse-n1'
)
declare -A LANES=([AVX512]=16 [AVX2]=8 [NEON]=4)
count=0

check() {
  local file=$1 prefix=$2 target=$3 line=$4 arguments output
  local title="$((++count)) - ${file##*/} $prefix on $target:$line"
  read -ra arguments <<<"${OPTIONS[$target]} $line"
  if output=$("$WEIRCC" "$file" "${arguments[@]}" 2>&1 |
    "$FILECHECK" --check-prefixes="$prefix,$prefix-$target" --allow-unused-prefixes \
      "-D#LANES=${LANES[$target]}" "$file" 2>&1); then
    echo "ok $title"
  else
    echo "not ok $title"$'\n'"# ${output//$'\n'/$'\n'# }"
  fi
}

(($#)) || set -- "$srcdir"/tests/passes/cases/*
for file; do
  while IFS=: read -r prefix targets line; do
    for target in ${targets:-AVX512}; do
      check "$file" "$prefix" "$target" "$line"
    done
  done < <(sed -nE 's/^(\/\/|;) RUN\(([A-Z0-9]+)\)( on ([A-Z0-9 ]+))?:/\2:\4:/p' "$file")
done
echo "1..$count"
