#!/bin/bash
# The cache: what its key covers, and that no fault in it costs more than a build.

# shellcheck source=client.bash
source "${srcdir:?}/tests/compiler/client.bash"

entries() {
  find cache -type f
}

test_a_warm_run_starts_no_compiler() {
  watch_driver
  starts_servers 1 check=1-2
  starts_servers 0 check=1-2
}

test_key_covers_source_options_settings_cpu_and_compiler() {
  watch_driver
  starts_servers 1 check=1
  starts_servers 1 check=2
  starts_servers 1 options=-DUNUSED check=1
  WEIR_METHOD=loops starts_servers 1 check=1
  [[ $(uname -m) != x86_64 ]] || WEIR_CPU=x86-64 starts_servers 1 check=1
  starts_servers 0 check=1
  touch -d yesterday weircc
  starts_servers 1 check=1
}

test_key_covers_included_files_and_absent_paths() {
  watch_driver
  mkdir second
  kernel_of VALUE <<<'#include "value.h"'
  local steps=("options=-I first -I second" source=k.cl run=k)
  echo '#define VALUE 1' >second/value.h
  starts_servers 1 "${steps[@]}"
  starts_servers 0 "${steps[@]}"
  has out 'k: 1 1 1 1'
  touch -r second/value.h stamp
  echo '#define VALUE 2' >second/value.h
  touch -r stamp second/value.h
  starts_servers 1 "${steps[@]}"
  has out 'k: 2 2 2 2'
  mkdir first
  echo '#define VALUE 3' >first/value.h
  starts_servers 1 "${steps[@]}"
  has out 'k: 3 3 3 3'
}

test_has_include_is_a_dependency() {
  watch_driver
  kernel_of FOUND <<<$'#if __has_include("x.h")\n#define FOUND 1\n#else\n#define FOUND 0\n#endif'
  exits 0 "$CLIENT" source=k.cl run=k 'shell=touch x.h' source=k.cl run=k 'shell=rm x.h' \
    source=k.cl run=k
  same "$(grep k: out | cut -c4 | xargs)" '0 1 0'
}

test_source_that_reads_the_clock_is_not_cached() {
  watch_driver
  kernel_of '__TIME__[me]'
  starts_servers 1 source=k.cl
  starts_servers 1 source=k.cl
}

test_warnings_come_from_the_cache_too() {
  watch_driver
  kernel_of 0 <<<'#warning look here'
  starts_servers 1 source=k.cl
  starts_servers 0 source=k.cl
  has out 'program.cl:1:2: warning: look here'
}

test_default_folders() {
  watch_driver
  unset WEIR_CACHE_DIR XDG_CACHE_HOME
  HOME=$PWD starts_servers 1 check=1
  XDG_CACHE_HOME=$PWD/.cache starts_servers 0 check=1
  same "$(find .cache/weir -perm /077)" ''
  unset HOME
  starts_servers 1 check=1
}

test_damaged_entries_are_rebuilt() {
  watch_driver
  starts_servers 1 check=1
  local entry
  for entry in $(entries); do
    truncate -s 0 "$entry"
    starts_servers 1 check=1
    truncate -s -100 "$entry"
    starts_servers 1 check=1
    printf 'altered' | dd of="$entry" bs=1 seek=700 conv=notrunc status=none
    starts_servers 1 check=1
  done
  starts_servers 0 check=1
}

test_entries_may_be_rewritten_while_their_code_is_loaded() {
  watch_driver
  kernel_of 'me * me'
  starts_servers 1 source=k.cl run=k
  starts_servers 0 source=k.cl run=k 'shell=cp -a cache copy && cp -a copy/. cache' run=k \
    'shell=truncate -s 0 cache/*/*' run=k
  same "$(grep -c '^k: 0 1 4 9$' out)" 3
}

test_symbols_are_in_the_cache_on_request() {
  watch_driver
  # shellcheck disable=SC2016
  local steps=(check=1 'shell=cat /proc/$PPID/maps')
  exits 0 "$CLIENT" "${steps[@]}"
  has out 'memfd:weir:k '
  WEIR_SYMBOLS=1 exits 0 "$CLIENT" "${steps[@]}"
  has out " $PWD/cache/"
}

# Leaves a newer weircc in the file new. Each of the two notes its starts in the file releases.
two_releases() {
  watch_driver
  sed '2i echo new >>"'"$PWD"'/releases"' weircc >new
  sed -i '2i echo old >>"'"$PWD"'/releases"' weircc
  chmod +x new
  touch -d yesterday weircc
}

test_a_process_keeps_its_compiler_through_an_upgrade() {
  two_releases
  starts_servers 2 check=1 'shell=mv new weircc' check=2 unload check=3
  starts_servers 1 check=2
  same "$(xargs <releases)" 'old old new'
}

test_a_compiler_that_is_overwritten_gets_a_new_server() {
  two_releases
  starts_servers 2 check=1 'shell=cat new >weircc' check=2
  starts_servers 0 check=2
  same "$(xargs <releases)" 'old new'
}

test_an_entry_under_another_name_is_rebuilt() {
  watch_driver
  starts_servers 1 check=1-2
  local entry first
  first=$(grep -rl ELF cache | sed -n 1p)
  for entry in $(entries); do
    [[ $entry == "$first" ]] || cp "$first" "$entry"
  done
  starts_servers 1 check=1-2
}

test_killed_writers_leave_a_usable_cache() {
  watch_driver
  local delay
  for delay in 0.005 0.015 0.03 0.05 0.08 0.12; do
    timeout -s KILL "$delay" "$CLIENT" check=1-8 || true
  done
  exits 0 "$CLIENT" check=1-8
  starts_servers 0 check=1-8
}

test_32_processes_share_a_cache() {
  watch_driver
  local number clients=()
  for number in {1..32}; do
    "$CLIENT" check=0 "check=$number" &
    clients+=($!)
  done
  for number in "${clients[@]}"; do
    wait "$number"
  done
  starts_servers 0 check=0-32
}

test_the_slower_of_two_builders_leaves_the_entry_alone() {
  watch_driver
  kernel_of 0
  # The first client has missed the cache by the time its compiler starts, and a rival overtakes it.
  cat >rival <<END
mkdir overtaken 2>/dev/null || exit 0
"$CLIENT" source=k.cl 3>&-
find cache -type f -printf '%i %p\n' >first
END
  sed -i '2i sh rival' weircc
  starts_servers 2 source=k.cl
  has first cache/
  same "$(find cache -type f -printf '%i %p\n')" "$(cat first)"
}

test_a_folder_that_cannot_be_made() {
  watch_driver
  touch file
  WEIR_CACHE_DIR=$PWD/file/cache starts_servers 1 check=1-3
}

test_a_folder_that_others_can_write_is_not_used() {
  watch_driver
  starts_servers 1 check=1
  chmod o+w cache
  WEIR_DEBUG=1 starts_servers 1 check=1-2
  has err "not cached: '$PWD/cache'"
  chmod o-w cache
  starts_servers 1 check=2
  chmod g+w cache/*
  starts_servers 1 check=1
}

test_a_folder_of_another_user_is_not_used() {
  ((EUID == 0)) || skip 'needs root'
  watch_driver
  starts_servers 1 check=1
  chown nobody cache
  starts_servers 1 check=1
}

# on_file_system OPTIONS: runs kernels twice with the cache on a tmpfs that only they can see.
on_file_system() {
  watch_driver
  mkdir cache
  unshare --map-root-user --mount mount -t tmpfs weir cache 2>/dev/null || skip 'cannot mount'
  # shellcheck disable=SC2016
  exits 0 unshare --map-root-user --mount sh -ec \
    'mount -t tmpfs -o "mode=700,$1" weir cache; "$2" check=1-3; "$2" check=1-3; find cache -type f' \
    - "$1" "$CLIENT"
}

test_a_noexec_folder_still_caches() {
  on_file_system noexec
  same "$(wc -l <starts)" 1
}

test_a_read_only_folder() {
  on_file_system ro
  same "$(wc -l <starts)" 2
}

test_a_full_disk() {
  on_file_system size=12k
  same "$(wc -l <starts)" 2
  lacks out '\.'
}

test_size_is_capped() {
  watch_driver
  mkdir -m 700 cache cache/{{0..9},{a..f}}
  local shard
  for shard in cache/*; do
    truncate -s 30K "$shard/$(printf '%031d' 0)"{1,2,3,4.killed}
    touch -d yesterday "$shard"/*
    echo mine >"$shard/notes.txt"
  done
  WEIR_CACHE_MB=1 starts_servers 1 check=1-4
  for shard in $(grep -rlE 'ELF|WEIRPROG' cache | xargs dirname); do
    (($(cat "$shard"/* | wc -c) <= (1 << 20) / 16))
    has "$shard/notes.txt" mine
  done
  starts_servers 0 check=4
}

run_tests
