#!/bin/bash
# Programs that refuse a CPU run under WEIR_DEVICE=gpu, and agree with their own CPU code.
# `make check-applications` runs this, and `tools/install-packages applications` installs them.
# shellcheck source=../tap.bash
source "${srcdir:?}/tests/tap.bash"

export WEIR_DEVICE=gpu WEIR_EXPLAIN=1 PATH=$PATH:/usr/games
unset XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME

make_picture() {
  needs convert compare
  export HOME=$PWD
  convert -seed 1 -size 160x120 plasma: -depth 16 in.png
}

# agree LIMIT: no channel of cpu.png and gpu.png is further apart, out of 65,535.
agree() {
  local difference
  difference=$(compare -quiet -metric PAE cpu.png gpu.png null: 2>&1) || true
  ((${difference%% *} <= $1)) || fail "they differ by $difference"
}

# Each argument is a module, its version, and its parameters as bytes.
darktable_history() {
  echo '<x:xmpmeta xmlns:x="adobe:ns:meta/">
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
    <rdf:Description xmlns:d="http://darktable.sf.net/" d:xmp_version="4" d:iop_order_version="2"
      d:history_end="'$#'"><d:history><rdf:Seq>'
  local step number=0 name version bytes
  for step; do
    read -r name version bytes <<<"$step"
    echo "<rdf:li d:num='$((number++))' d:operation='$name' d:enabled='1' d:modversion='$version'
      d:params='$bytes' d:multi_name='' d:multi_priority='0'/>"
  done
  echo '</rdf:Seq></d:history></rdf:Description></rdf:RDF></x:xmpmeta>'
}

test_darktable() {
  needs darktable-cli
  make_picture
  darktable_history 'bilat 3 010000000000003f0000003f0000803e0000003f' \
    'lowpass 4 00000000000000400000803f000000000000803f0000000001000000' \
    'soften 1 0000a0410000c842c3f5a83e00004842' 'velvia 2 0000c8410000803f' |
    sed 's/\bd:/darktable:/g; s/xmlns:d=/xmlns:darktable=/' >history.xmp
  exits 0 darktable-cli in.png history.xmp cpu.png --core --disable-opencl
  exits 0 darktable-cli in.png history.xmp gpu.png --core -d perf
  has out "local contrast' on GPU" "lowpass' on GPU" "soften' on GPU" "velvia' on GPU"
  agree 257
}

test_gegl() {
  needs gegl
  make_picture
  local operation
  for operation in box-blur bilateral-filter edge-laplace pixelize vignette \
    color-temperature motion-blur-linear; do
    GEGL_USE_OPENCL=no exits 0 gegl in.png -o cpu.png -- "$operation"
    GEGL_USE_OPENCL=yes exits 0 gegl in.png -o gpu.png -- "$operation"
    has err '^kernel '
    agree 128
  done
}

# One residual block of eight channels. Each line has a count of random weights, and their mean.
leela_network() {
  local layer=$'8 0\n8 0\n8 1'
  echo 1
  printf '%s\n' '1296 0' "$layer" '576 0' "$layer" '576 0' "$layer" \
    '16 0' '2 0' '2 0' '2 1' '261364 0' '362 0' '8 0' '1 0' '1 0' '1 1' '92416 0' '256 0' '256 0' '1 0' |
    awk '{ for (i = 1; i <= $1; i++) printf "%.4f%s", $2 + (rand() - 0.5) * 0.4, i < $1 ? " " : "\n" }'
}

test_leela_zero() {
  needs leelaz
  export HOME=$PWD
  leela_network >network
  local run moves=$'play b d4\nplay w q16\nheatmap\nquit'
  leelaz -g -t 1 -w network --cpu-only <<<"$moves" >cpu.log 2>&1
  leelaz -g -t 1 -w network --precision single <<<"$moves" >gpu.log 2>&1
  has gpu.log '^Selected platform: Weir' '^kernel XgemmBatched'
  for run in cpu gpu; do
    grep -E '^( +[0-9]+){19} *$|^winrate' $run.log | grep -oE '[0-9.]+' >$run
  done
  same "$(wc -l <gpu)" 362
  # The policy is in whole thousandths, and the last number is the rate of winning.
  same "$(paste cpu gpu | awk '($1 - $2) ^ 2 > (NR < 362 ? 1 : 1e-8)')" ''
}

# The potential energy of a box of water at each step.
potential() {
  exits 0 gmx mdrun -s water.tpr -deffnm "$1" -nt 1 -nb "$1" -pme cpu
  awk 'is_next { print $4 } { is_next = /LJ .SR.*Potential/ }' "$1.log" >"$1"
}

test_gromacs() {
  needs gmx
  exits 0 gmx --version
  grep -q 'GPU support: *OpenCL' out || skip 'needs an OpenCL build of GROMACS'
  exits 0 gmx solvate -cs spc216 -box 2.2 -o water.gro
  printf '#include "oplsaa.ff/%s.itp"\n' forcefield spce >water.top
  printf '[system]\nwater\n[molecules]\nSOL %d\n' $(($(sed -n 2p water.gro) / 3)) >>water.top
  printf '%s\n' nsteps=4 nstlog=2 nstcalcenergy=2 nstenergy=2 coulombtype=PME rcoulomb=0.9 \
    rvdw=0.9 >water.mdp
  exits 0 gmx grompp -f water.mdp -c water.gro -p water.top -o water.tpr -maxwarn 2
  potential cpu
  GMX_GPU_DISABLE_COMPATIBILITY_CHECK=1 potential gpu
  has err '^kernel nbnxn'
  has gpu '^-[0-9]'
  same "$(paste cpu gpu | awk '($1 - $2) ^ 2 > 1')" ''
}

run_tests
