# shellcheck shell=bash
# The mistakes of the radix sort, and what the checker makes of each.

sort_folder=${srcdir:?}/tests/check/sort
sort_command=("${builddir:?}/tests/check/sort/sort" "$sort_folder/sort.cl")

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

# names_cause KIND FILE LINE: whether the first finding in the input is of that kind, and names that
# line.
names_cause() {
  awk '/^[^ ]+: [a-z]+: in / && findings++ { exit } 1' | {
    read -r first
    [[ $first == *": $1: in "* ]] && cat <(echo "$first") - | grep -E "(^|/)$2:$3:" >/dev/null
  }
}
