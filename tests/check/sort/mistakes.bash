# shellcheck shell=bash
# The mistakes of the radix sort.

sort_folder=${srcdir:?}/tests/check/sort

# run_sort NUMBER TOOL...
run_sort() {
  "${@:2}" "${builddir:?}/tests/check/sort/sort" "$sort_folder/sort.cl" "$1"
}

# Prints a line for each: NUMBER KIND FILE LINE MISTAKE.
list_mistakes() {
  (cd "$sort_folder" && awk '
    match($0, /\/\/ [0-9]+ [a-z]+: /) {
      split(substr($0, RSTART + 3), words, /:? /)
      heads[++count] = words[1] " " words[2]
      texts[count] = substr($0, RSTART + RLENGTH)
    }
    !/^ *\/\// { for (; count; count--) print heads[count], FILENAME, FNR, texts[count] }
  ' sort.cl sort.c) | sort -n
}

# rank_of KIND FILE LINE: prints which finding in the input is the first of that kind to name that
# line, counted from 1, or 0.
rank_of() {
  awk -v kind="$1:" -v place="(^|/)$2:$3:" '
    /^[^ ]+: [a-z]+: in / { findings++; is_of_kind = $2 == kind }
    is_of_kind && $1 ~ place && !rank { rank = findings }
    END { print rank + 0 }'
}
