#!/bin/bash
# Prints the tables of docs/checker.md that compare the checker with Oclgrind: the mistakes of the
# radix sort one by one, and the planted faults by kind.
set -u
# shellcheck source=sort/mistakes.bash
source "${srcdir:?}/tests/check/sort/mistakes.bash"

weir=("${builddir:?}/weir-check" --checks 'all,api,leak')
oclgrind=(oclgrind --data-races --uninitialized --check-api --num-threads 1
  --build-options -cl-opt-disable)

weir_verdict() {
  case $(run_sort "$1" "${weir[@]}" 2>&1 | rank_of "${@:2}") in
  0) echo 'Missed' ;;
  1) echo 'Found' ;;
  *) echo 'Found, after a symptom' ;;
  esac
}

# Oclgrind gives no line of the host's, so the name of the call that failed will do.
oclgrind_verdict() {
  local output cause="At line $4 .* of $3"
  [[ $2 != api ]] || cause='Function: clEnqueueNDRangeKernel'
  output=$(run_sort "$1" "${oclgrind[@]}" 2>&1 >/dev/null)
  if grep -q "$cause" <<<"$output"; then
    echo 'Found'
  elif [[ -n $output ]]; then
    echo 'Only at later lines'
  else
    echo 'Missed'
  fi
}

echo '| Mistake | Kind | Weir | Oclgrind |'$'\n''|---|---|---|---|'
while read -r number kind file line mistake; do
  marked=("$number" "$kind" "$file" "$line")
  echo "| $mistake | \`$kind\` | $(weir_verdict "${marked[@]}") | $(oclgrind_verdict "${marked[@]}") |"
done < <(list_mistakes)

echo $'\n''| Kind | Faults | Weir | Oclgrind |'$'\n''|---|--:|--:|--:|'
for kind in race barrier bounds uninit access arithmetic; do
  files=("$srcdir/tests/check/faults/$kind"-*.cl)
  by_weir=0 by_oclgrind=0
  for file in "${files[@]}"; do
    run=("$builddir/weir-barriers" --options -DFAULTY=1 "$file")
    [[ $("${weir[@]}" "${run[@]}" 2>&1) != *": $kind: "* ]] || by_weir=$((by_weir + 1))
    [[ $("${oclgrind[@]}" "${run[@]}" 2>&1) != *'Kernel:'* ]] || by_oclgrind=$((by_oclgrind + 1))
  done
  echo "| \`$kind\` | ${#files[@]} | $by_weir | $by_oclgrind |"
done
