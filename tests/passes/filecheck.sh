#!/bin/bash
# Each line "RUN(PREFIX): ARGUMENTS" of a file in cases/ is a test: weircc gets the file and those
# arguments, and FileCheck matches what it prints against the file's lines that start with PREFIX.
# The target is fixed, so that the expectations hold on any machine.
: "${srcdir:?}" "${WEIRCC:?}" "${FILECHECK:?}"
set -o pipefail

count=0
for file in "$srcdir"/tests/passes/cases/*; do
  while read -r prefix line; do
    read -ra arguments <<<"$line"
    count=$((count + 1))
    if output=$("$WEIRCC" "$file" --target=x86_64-linux-gnu --cpu=x86-64-v4 "${arguments[@]}" 2>&1 |
      "$FILECHECK" --check-prefix="$prefix" "$file" 2>&1); then
      echo "ok $count - ${file##*/} $prefix $line"
    else
      echo "not ok $count - ${file##*/} $prefix $line"$'\n'"# ${output//$'\n'/$'\n'# }"
    fi
  done < <(sed -nE 's/^(\/\/|;) RUN\(([A-Z0-9]+)\):/\2/p' "$file")
done
echo "1..$count"
