#!/bin/bash
# In a whole program one mistake has many symptoms. The first finding must be the mistake.
# shellcheck source=../tap.bash
source "${srcdir:?}/tests/tap.bash"
# shellcheck source=sort/mistakes.bash
source "$srcdir/tests/check/sort/mistakes.bash"

check=("$builddir/weir-check" --checks 'all,api,leak')
# Those that skip the barrier race before the group is seen to split.
readonly DIVERGENT_BARRIER=12
# The host's own reads cannot be seen.
readonly EARLY_READ=29

test_the_sort_is_clean() {
  exits 0 run_sort 0 "${check[@]}"
  same "$(cat out err)" $'sorted\nweir-check: no findings'
}

# planted NUMBER KIND FILE LINE
planted() {
  needs addr2line
  exits 1 run_sort "$1" "${check[@]}"
  same "$(rank_of "${@:2}" <err)" $(($1 == DIVERGENT_BARRIER ? 2 : 1)) || fail "$(cat err)"
}

while read -r number kind file line _; do
  ((number == EARLY_READ)) || eval "test_mistake_$number() { planted $number $kind $file $line; }"
done < <(list_mistakes)

test_unordered_commands_give_the_same_report_every_time() {
  exits 1 run_sort 23 "${check[@]}"
  mv err first
  for _ in 1 2 3 4; do
    exits 1 run_sort 23 "${check[@]}"
    diff first err
  done
  lacks first ': uninit: '
}

run_tests
