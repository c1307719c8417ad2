#!/bin/bash
# The compile server as a guest in an application, and the limits on a build.
# shellcheck disable=SC2016

# shellcheck source=client.bash
source "${srcdir:?}/tests/compiler/client.bash"

watch_server() {
  needs pgrep
  watch_driver
}

# The process of the last server that was started, if it is alive.
server() {
  [[ -s starts ]] && pgrep -g "$(tail -n1 starts)" -r R,S,D,T -x weircc
}

no_server() {
  ! server
}

export -f server no_server eventually fail

# A source that keeps the preprocessor busy for ever, in little memory.
write_endless_source() {
  local level
  for level in {1..40}; do
    printf '#include "%d.h"\n' $((level + 1)) $((level + 1)) >"$level.h"
  done
  : >41.h
  kernel_of 0 <<<'#include "1.h"'
}

is_building() {
  local process
  process=$(server) && [[ $(readlink "/proc/$process/cwd") == "$PWD" ]] &&
    (($(cut -d' ' -f14 "/proc/$process/stat") > 5))
}

test_one_server_serves_all_and_is_no_child() {
  watch_server
  starts_servers 1 check=1-3 no-children shell=server
  eventually no_server
}

test_a_server_that_died_idle_is_replaced() {
  watch_server
  starts_servers 2 check=1 'shell=kill -KILL $(server)' check=2
}

dies_of() {
  watch_server
  write_endless_source
  "$CLIENT" check=1 source=k.cl check=2 >log &
  eventually is_building
  kill "-$1" "$(server)"
  wait $!
  has log "$2" 'build: -11'
}

test_a_killed_server_fails_that_build_alone() {
  dies_of KILL 'error: the compiler, .*weircc, died'
}

test_a_crash_fails_that_build_alone() {
  dies_of SEGV 'error: the compiler, weircc, died: it crashed'
}

test_a_busy_server_ends_with_its_killed_application() {
  watch_server
  write_endless_source
  "$CLIENT" source=k.cl &
  eventually is_building
  kill -KILL $!
  eventually no_server
}

test_a_missing_compiler_is_named() {
  watch_server
  rm weircc
  kernel_of 0
  exits 0 "$CLIENT" source=k.cl
  has out 'cannot start the compiler, .*weircc: No such file' 'build: -11'
}

test_no_descriptor_leaks_either_way() {
  watch_server
  touch private
  WEIR_CACHE_DIR=/dev/null exits 0 "$CLIENT" check=1 'shell=ls -l /proc/$(server)/fd >theirs' \
    'shell=ls -l /proc/self/fd >childs' 7<private
  has theirs ' 3 -> socket'
  lacks theirs 'private|/out|/err'
  lacks childs 'socket|memfd'
}

test_host_ignores_sigchld() {
  watch_server
  starts_servers 1 ignore-children check=1-2
}

test_host_reaps_all_children() {
  watch_server
  starts_servers 1 reap-children check=1-2
}

test_host_has_closed_its_standard_streams() {
  watch_server
  WEIR_CACHE_DIR=/dev/null "$CLIENT" check=1 scribble=hello check=2 <&- >&- 2>&-
  same "$(wc -l <starts)" 1
}

test_host_changes_folder() {
  watch_server
  mkdir a b gone
  echo '#define VALUE 1' >a/value.h
  echo '#define VALUE 2' >b/value.h
  kernel_of VALUE <<<'#include "value.h"'
  starts_servers 1 folder=a source=../k.cl run=k folder=../b source=../k.cl run=k \
    folder=../gone 'shell=rmdir ../gone' check=1
  has out 'k: 1 1 1 1' 'k: 2 2 2 2'
}

test_a_forked_child_has_a_server_of_its_own() {
  needs_plain_build
  watch_server
  starts_servers 2 check=1 fork=2-3 check=4
}

# `make check-soak` gives this a thousand rounds.
test_memory_stays_flat() {
  needs_plain_build
  watch_server
  local note='shell=awk "/^RssAnon/ { print \$2 }" /proc/$(server)/status /proc/$PPID/status >>sizes'
  local rounds=${ROUNDS:-60} sizes
  WEIR_CACHE_DIR=/dev/null starts_servers 1 check=1-20 "$note" "check=21-$((rounds + 20))" "$note"
  mapfile -t sizes <sizes
  # The driver's share is its slots for released objects, of which it keeps a bounded number.
  ((sizes[2] - sizes[0] < 256 && sizes[3] - sizes[1] < 1024)) || fail "kB: ${sizes[*]}"
}

# Limits must hold where memory is short, as on a cluster's login node.
limit_address_space() {
  [[ -n ${SANITIZER-} ]] || ulimit -v 1500000
  export WEIR_THREADS=2
}

test_limit_on_build_time_holds_among_signals() {
  watch_server
  limit_address_space
  write_endless_source
  # This leaves the last step's kernel in the cache, so that it need not be built within a second.
  exits 0 "$CLIENT" check=1
  WEIR_BUILD_SECONDS=1 exits 0 timeout 30 "$CLIENT" tick source=k.cl \
    'shell=eventually no_server' check=1
  has out 'took more than 1 s; WEIR_BUILD_SECONDS' 'build: -11'
}

test_limit_on_source_size() {
  watch_server
  limit_address_space
  head -c $((65 << 20)) /dev/zero | tr '\0' ' ' >large.h
  mkfifo pipe.h
  kernel_of 0 <<<'#include "large.h"'
  echo '#include "pipe.h"' >pipe.cl
  starts_servers 1 source=large.h source=k.cl source=pipe.cl check=1
  has out 'larger than the limit of 64 MiB' "large.h': File too large" "pipe.h': .* not supported"
}

test_limits_on_nesting() {
  watch_server
  limit_address_space
  kernel_of "$(printf '(%.0s' {1..3000})1$(printf ')%.0s' {1..3000})"
  mv k.cl brackets.cl
  echo '#include "self.h"' >self.h
  kernel_of "$(head -c 3000000 /dev/zero | tr '\0' '~')1"
  exits 0 "$CLIENT" source=brackets.cl source=self.h source=k.cl check=1
  has out 'bracket nesting level exceeded maximum of 2048' '#include nested too deeply' \
    'the source nests too deeply'
}

test_limit_on_a_program_scope_variable() {
  watch_server
  limit_address_space
  kernel_of 'large[me]' <<<'global char large[(256 << 20) + 1];'
  exits 0 "$CLIENT" options=-cl-std=CL3.0 source=k.cl check=1
  has out 'larger than CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE' 'build: -11'
}

test_a_long_expression_is_within_the_limits() {
  watch_server
  kernel_of "$(printf 'me + %.0s' {1..20000})0"
  exits 0 "$CLIENT" source=k.cl
  has out 'build: 0'
}

test_limit_on_memory() {
  needs_plain_build
  watch_server
  {
    echo '#define TWICE(x) x x'
    echo "$(printf 'TWICE(%.0s' {1..40});$(printf ')%.0s' {1..40})"
  } >bomb.cl
  ulimit -v 500000
  WEIR_THREADS=2 exits 0 "$CLIENT" source=bomb.cl check=1
  has out 'ran out of memory' 'build: -11'
}

run_tests
