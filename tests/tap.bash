# shellcheck shell=bash
# A small TAP harness for shell tests. A script defines functions named test_* and ends with
# run_tests. Each runs in an empty folder of its own, and fails at its first failing command.

: "${srcdir:?}" "${builddir:?}" "${WEIRCC:?}"
readonly SKIPPED=77

fail() {
  echo "$*" >&2
  return 1
}

skip() {
  echo "$*"
  exit $SKIPPED
}

needs() {
  local tool
  for tool; do
    command -v "$tool" >/dev/null || skip "needs $tool"
  done
}

# exits STATUS COMMAND...: leaves the command's output in the files out and err.
exits() {
  local expected=$1 status=0
  shift
  "$@" >out 2>err || status=$?
  ((status == expected)) || fail "status $status, not $expected: $* $(cat out err)"
}

# has FILE PATTERN..., lacks FILE PATTERN: with extended regular expressions.
has() {
  local file=$1 pattern
  shift
  for pattern; do
    grep -qaE -- "$pattern" "$file" || fail "no '$pattern' in $file: $(head -c 2000 "$file")"
  done
}

lacks() {
  [[ -e $1 ]] || fail "no file $1"
  ! grep -aE -m3 -- "$2" "$1" || fail "'$2' is in $1"
}

same() {
  [[ $1 == "$2" ]] || fail "'$1' is not '$2'"
}

# Waits for a command to succeed, for ten seconds at most.
eventually() {
  local deadline=$((SECONDS + 10))
  until "$@"; do
    ((SECONDS < deadline)) || fail "never true: $*" || return
    sleep 0.02
  done
}

run_tests() {
  local tests name number=0 output
  mapfile -t tests < <(compgen -A function test_)
  echo "1..${#tests[@]}"
  scratch=$(mktemp -d)
  trap 'chmod -R u+rwx "$scratch"; rm -rf "$scratch"' EXIT
  chmod 755 "$scratch"
  for name in "${tests[@]}"; do
    number=$((number + 1))
    output=$(
      exec 2>&1 </dev/null
      set -eE -o pipefail
      trap 'echo "line $LINENO: $BASH_COMMAND"' ERR
      mkdir "$scratch/$number"
      cd "$scratch/$number"
      "$name"
    )
    case $? in
    0) echo "ok $number - ${name#test_}" ;;
    "$SKIPPED") echo "ok $number - ${name#test_} # SKIP $output" ;;
    *) echo "not ok $number - ${name#test_}"$'\n'"# ${output//$'\n'/$'\n'# }" ;;
    esac
  done
}
