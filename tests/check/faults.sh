#!/bin/bash
# Each kernel in faults/ has one fault if FAULTY is 1, and is its own corrected twin if it is 0. The
# faulty line ends with `// KIND: WORDS`. It must be reported there, with those words, and nowhere
# else; races are also looked for in the reverse order. A line that ends with `// note: WORDS` must
# have such a note. The twins must be silent.
set -u
folder=${srcdir:?}/tests/check/faults
files=("$folder"/*.cl)
kinds='race|barrier|bounds|uninit|access|arithmetic'
number=0

result() {
  if (($1 == 0)); then
    echo "ok $((++number)) - $2"
  else
    echo "not ok $((++number)) - $2"$'\n'"# ${3//$'\n'/$'\n'# }"
  fi
}

check() {
  "${builddir:?}/weir-check" --exit-code 7 "$builddir/weir-barriers" --platform Weir "$@" 2>&1
}

is_reported() {
  local marked line kind words reports
  marked=$(grep -nE " // ($kinds): " "$1")
  line=${marked%%:*} marked=${marked#* // }
  kind=${marked%%:*} words=${marked#*: }
  output=$(check --options -DFAULTY=1 "$1")
  (($? == 7)) && [[ $output == *'1 passed, 0 failed'* ]] || return
  reports=$(grep -E "^[^ ]+: ($kinds): " <<<"$output")
  [[ -n ${WEIR_ORDER-} || $reports == *"$words"* ]] &&
    ! grep -qvE "^program.cl:$line:[0-9]+: $kind: " <<<"$reports" || return
  marked=$(grep -n ' // note: ' "$1") || return 0
  grep -qE "^program.cl:${marked%%:*}:[0-9]+: note: .*${marked#* // note: }" <<<"$output"
}

echo "1..$((${#files[@]} + 1))"
for file in "${files[@]}"; do
  is_reported "$file" && { [[ $file != */race-* ]] || WEIR_ORDER=reverse is_reported "$file"; }
  result $? "${file##*/}" "$output"
done
output=$(check --options -DFAULTY=0 "$folder")
[[ $output == *"${#files[@]} passed, 0 failed"$'\n''weir-check: no findings' ]]
result $? 'the corrected twins' "$output"
