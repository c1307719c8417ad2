# shellcheck shell=bash
# `source activate`, in bash or zsh, makes this folder's Weir the shell's one OpenCL platform, and
# shows its commands, headers and libraries to the tools that look for them.

WEIR_HOME=$(dirname "$(realpath "${BASH_SOURCE[0]:-$0}")")
export OCL_ICD_VENDORS="$WEIR_HOME/etc/OpenCL/vendors"
export PATH="$WEIR_HOME/bin:$PATH"
export LD_LIBRARY_PATH="$WEIR_HOME/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
export LIBRARY_PATH="$WEIR_HOME/lib${LIBRARY_PATH:+:$LIBRARY_PATH}"
export CPATH="$WEIR_HOME/include${CPATH:+:$CPATH}"
export PKG_CONFIG_PATH="$WEIR_HOME/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}"
unset WEIR_HOME
