/* The instruction sets that LLVM may choose from for a kernel, and where a CPU reports each. The
 * rest of LLVM's features are hints for tuning, or are reached only by intrinsics that Weir never
 * emits. A set of features is a uint64_t with a bit for each row, in order.
 *
 * A row is LLVM's name, a word that probe.c reads, and a bit of that word. */
#ifndef WEIR_CPU_FEATURES_H
#define WEIR_CPU_FEATURES_H

#define WEIR_PROBE_SYMBOL "weir_probe_cpu"

/* clang-format off */
#define WEIR_X86_64_FEATURES(ROW)                                                                  \
  ROW("sse3", ECX_1, 0) ROW("pclmul", ECX_1, 1) ROW("ssse3", ECX_1, 9) ROW("fma", ECX_1, 12)       \
  ROW("cx16", ECX_1, 13) ROW("sse4.1", ECX_1, 19) ROW("sse4.2", ECX_1, 20) ROW("movbe", ECX_1, 22) \
  ROW("popcnt", ECX_1, 23) ROW("avx", ECX_1, 28) ROW("f16c", ECX_1, 29)                            \
  ROW("bmi", EBX_7, 3) ROW("avx2", EBX_7, 5) ROW("bmi2", EBX_7, 8) ROW("avx512f", EBX_7, 16)       \
  ROW("avx512dq", EBX_7, 17) ROW("adx", EBX_7, 19) ROW("avx512ifma", EBX_7, 21)                    \
  ROW("avx512cd", EBX_7, 28) ROW("avx512bw", EBX_7, 30) ROW("avx512vl", EBX_7, 31)                 \
  ROW("avx512vbmi", ECX_7, 1) ROW("avx512vbmi2", ECX_7, 6) ROW("gfni", ECX_7, 8)                   \
  ROW("vpclmulqdq", ECX_7, 10) ROW("avx512vnni", ECX_7, 11) ROW("avx512bitalg", ECX_7, 12)         \
  ROW("avx512vpopcntdq", ECX_7, 14) ROW("avx512fp16", EDX_7, 23)                                   \
  ROW("avxvnni", EAX_7_1, 4) ROW("avx512bf16", EAX_7_1, 5) ROW("avxifma", EAX_7_1, 23)             \
  ROW("avxvnniint8", EDX_7_1, 4) ROW("avxneconvert", EDX_7_1, 5) ROW("avxvnniint16", EDX_7_1, 10)  \
  ROW("egpr", EDX_7_1, 21) ROW("avx10.2", AVX10_VERSIONS, 2)                                       \
  ROW("sahf", ECX_EXTENDED, 0) ROW("lzcnt", ECX_EXTENDED, 5) ROW("sse4a", ECX_EXTENDED, 6)         \
  ROW("xop", ECX_EXTENDED, 11) ROW("fma4", ECX_EXTENDED, 16) ROW("tbm", ECX_EXTENDED, 21)

#define WEIR_AARCH64_FEATURES(ROW)                                                                 \
  ROW("aes", HWCAP, 4) ROW("lse", HWCAP, 8) ROW("fullfp16", HWCAP, 10) ROW("rdm", HWCAP, 12)       \
  ROW("complxnum", HWCAP, 14) ROW("rcpc", HWCAP, 15) ROW("sha3", HWCAP, 17)                        \
  ROW("dotprod", HWCAP, 20) ROW("sve", HWCAP, 22) ROW("fp16fml", HWCAP, 23) ROW("lse2", HWCAP, 25) \
  ROW("rcpc-immo", HWCAP, 26) ROW("flagm", HWCAP, 27)                                              \
  ROW("sve2", HWCAP2, 1) ROW("sve-aes", HWCAP2, 3) ROW("sve-bitperm", HWCAP2, 4)                   \
  ROW("fptoint", HWCAP2, 8) ROW("i8mm", HWCAP2, 13) ROW("bf16", HWCAP2, 14)                        \
  ROW("cssc", HWCAP2, 34) ROW("sve2p1", HWCAP2, 36) ROW("mops", HWCAP2, 43) ROW("hbc", HWCAP2, 44) \
  ROW("rcpc3", HWCAP2, 46) ROW("lse128", HWCAP2, 47) ROW("faminmax", HWCAP2, 50)
/* clang-format on */

#endif
