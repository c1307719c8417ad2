#!/bin/bash
# Runs programs from Debian's packages on Weir alone, and prints what passed.
#
#   run.sh ICD-FILE [--quick] [CLIENT...]
#
# Each client's whole output is kept in clients.tmp/, below the working folder.
set -uo pipefail

here=$(realpath "$(dirname "$0")")
OCL_ICD_VENDORS=$(realpath "${1:?usage: run.sh ICD-FILE [--quick] [CLIENT...]}")
shift
quick=false
if [[ ${1-} == --quick ]]; then
  quick=true
  shift
fi
clients=("$@")
((${#clients[@]} > 0)) || clients=(clinfo pyopencl opencv ffmpeg hashcat clblast clpeak piglit)

# Clients keep binaries in caches of their own, so these start empty too.
rm -rf clients.tmp
mkdir -m 700 clients.tmp
cd clients.tmp || exit
export OCL_ICD_VENDORS HOME=$PWD XDG_CACHE_HOME=$PWD/cache XDG_DATA_HOME=$PWD/data
unset WEIR_CACHE_DIR

# Each function prints one line of counts, and fails if its client did.

client_clinfo() {
  clinfo >clinfo.log 2>&1 || return
  local errors
  errors=$(grep -cE '<[^<>]*: error -?[0-9]+>|size mismatch' clinfo.log)
  echo "$errors errors"
  ((errors == 0)) && grep -qE 'Platform Name +Weir$' clinfo.log
}

client_pyopencl() {
  /usr/bin/python3 "$here/pyopencl_algorithms.py" 2>pyopencl.log
}

client_opencv() {
  OPENCV_OPENCL_DEVICE=:CPU:0 OPENCV_OPENCL_RAISE_ERROR=1 \
    /usr/bin/python3 "$here/opencv_umat.py" 2>opencv.log
}

client_ffmpeg() {
  # What Intel's runtime and PoCL give.
  local -A sums=(
    [unsharp_opencl]=dd14ff2148b520b82c9781f786133727
    [sobel_opencl]=fa5609f075df77ae878eb19833f52d65
  )
  local filter sum right=0
  for filter in "${!sums[@]}"; do
    sum=$(ffmpeg -nostdin -init_hw_device opencl=o:0.0 -filter_hw_device o \
      -f lavfi -i testsrc2=s=320x240:r=5:d=1 \
      -vf "format=yuv420p,hwupload,$filter,hwdownload,format=yuv420p" -f md5 - 2>>ffmpeg.log)
    [[ $sum != "MD5=${sums[$filter]}" ]] || right=$((right + 1))
  done
  echo "$right of ${#sums[@]} filters give the expected frames"
  ((right == ${#sums[@]}))
}

client_hashcat() {
  local modes=(0 1400) mode right=0
  ! $quick || modes=(0)
  for mode in "${modes[@]}"; do
    hashcat -b -D 1 -m "$mode" >"hashcat-$mode.log" 2>&1 &&
      grep -q '^Speed.#1' "hashcat-$mode.log" &&
      ! grep -qi 'self-test failed' "hashcat-$mode.log" &&
      right=$((right + 1))
  done
  echo "$right of ${#modes[@]} modes pass their self-test and benchmark"
  ((right == ${#modes[@]}))
}

client_clblast() {
  local routines=(xdot xgemv xgemm) routine status=0
  ! $quick || routines=(xdot xgemv)
  for routine in "${routines[@]}"; do
    "clblast_test_$routine" -q >>clblast.log 2>&1 || status=1
  done
  sed 's/\x1b\[[0-9;]*m//g' clblast.log | awk '
    /test\(s\) passed/ { passed += $1 }
    /test\(s\) failed/ { failed += $1 }
    END { print passed + 0 " passed, " failed + 0 " failed"; exit failed || !passed }' &&
    ((status == 0))
}

client_clpeak() {
  local parts=()
  ! $quick || parts=(--kernel-latency --global-bandwidth)
  clpeak "${parts[@]}" >clpeak.log 2>&1 || return
  echo "$(grep -cE ': +[0-9]+\.[0-9]+' clpeak.log) figures"
  grep -q 'Kernel launch latency' clpeak.log && ! grep -qE '\(-[0-9]+\)|Tests skipped' clpeak.log
}

client_piglit() {
  local only=()
  ! $quick || only=(-t '^api' -t '^custom' -t '^program@build')
  piglit run --no-concurrency --timeout 600 "${only[@]}" cl piglit >piglit.log 2>&1 || return
  /usr/bin/python3 "$here/piglit_summary.py" piglit/results.json.bz2 "$here/piglit-wrong.txt"
}

failed=0
for client in "${clients[@]}"; do
  started=$SECONDS
  if counts=$("client_$client"); then verdict=PASS; else verdict=FAIL failed=$((failed + 1)); fi
  echo "$verdict: $client: $counts ($((SECONDS - started)) s)"
done
echo "$((${#clients[@]} - failed)) clients passed, $failed failed; the logs are in $PWD"
((failed == 0))
