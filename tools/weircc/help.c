/* The text of --help. weircc.1 says more of the same options. */
#include "help.h"

#include <stdio.h>

static const char HELP[] =
    "Usage: weircc [OPTION]... FILE...\n"
    "Compiles OpenCL C kernels for a CPU. The files are linked into one program.\n"
    "A FILE of - is the standard input.\n"
    "\n"
    "Output:\n"
    "  -o FILE               write to FILE, or with - to the standard output\n"
    "  --emit=FORMAT         obj, shared, asm, llvm, bitcode, binary or dot; without it,\n"
    "                        from FILE's extension: .o .so .s .ll .bc .bin .dot\n"
    "  -c, -S                as in cc: an object, which is the default, or assembly\n"
    "  --header=FILE         also write a C header whose functions run the kernels\n"
    "  --prefix=NAME         start the names of those functions with NAME\n"
    "  -MD                   also write a Make rule; -MF FILE, -MT TARGET and -MP as in cc\n"
    "\n"
    "Source:\n"
    "  -D NAME[=VALUE], -U NAME, -I FOLDER, -w, -Werror, -WNAME    as in cc\n"
    "  -cl-...               OpenCL's build options, such as -cl-std=CL3.0\n"
    "\n"
    "Code:\n"
    "  -O0, -O1, -O2, -O3    -O0 turns optimisation off; the others are the default\n"
    "  -g                    keep debug information\n"
    "  --kernel=NAME         compile only this kernel; may be repeated\n"
    "  --local-size=X,Y,Z    compile for this work-group size alone\n"
    "  --method=METHOD       simd (the default), replicate or loops\n"
    "  --lanes=N             work-items in a vector: 1, 2, 4, 8, 16, 32 or 64\n"
    "  --compact             promise that ids and buffers' sizes are below 2047 Mi\n"
    "  --target=TARGET       x86_64-linux-gnu or aarch64-linux-gnu\n"
    "  --cpu=NAME            such as x86-64-v3 or neoverse-n1; the default is this machine's\n"
    "\n"
    "Looking inside:\n"
    "  --explain             say what became of each region, value and memory access\n"
    "  --require-simd        fail if a region stays scalar\n"
    "  --print-after=PASS    print the IR after PASS to the standard error\n"
    "  --stop-after=PASS     emit the IR as PASS leaves it\n"
    "  --pass=PASS           run PASS alone on an .ll file\n"
    "  --help, --version\n"
    "\n"
    "Examples:\n"
    "  weircc blur.cl -o blur.o --header blur.h\n"
    "  cc main.c blur.o $(pkg-config --libs weir)\n"
    "  weircc blur.cl --local-size=16,16 --explain -o /dev/null\n"
    "  weircc blur.cl --target=aarch64-linux-gnu -S -o -\n"
    "  weircc blur.cl --emit=dot -o - | dot -Tsvg > blur.svg\n"
    "\n"
    "Exit status: 0 on success, 1 if the compile failed, 2 if the call was wrong.\n";

void weircc_print_help(void) {
  fputs(HELP, stdout);
}
