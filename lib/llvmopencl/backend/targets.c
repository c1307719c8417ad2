/* Describes a machine from its features, so that a CPU which LLVM cannot name loses nothing. */
#include "llvmopencl/backend/targets.h"
#include "llvmopencl/base/checked.h"
#include "llvmopencl/bridge/machine.h"
#include "llvmopencl/bridge/mask_moves.h"

#include <llvm-c/Core.h>
#include <stdlib.h>
#include <string.h>

static const struct {
  const char *names[3];
  const char *triple;
  const char *oldest_cpu;
} ARCHITECTURES[] = {
    [WEIR_X86_64] = {{"x86_64", "x86-64", "amd64"}, "x86_64-unknown-linux-gnu", "x86-64"},
    [WEIR_AARCH64] = {{"aarch64", "arm64"}, "aarch64-unknown-linux-gnu", "generic"},
};

/* The best kind of vectors first. The costs for AVX2 and AVX-512 are fitted to timings of the
 * candidates on Zen 3 and Zen 4. The others are those, changed by what each instruction set has and
 * lacks. */
static const struct kind {
  const char *features[3]; /* that it needs */
  struct weir_target target;
} KINDS[] = {
    {{"+avx512vl", "+avx512bw", "+avx512dq"},
     {.architecture = WEIR_X86_64,
      .vector_bits = 512,
      .vector_registers = 32,
      .shuffle_bits = 512,
      .has_mask_registers = true,
      .least_masked_bytes = 1,
      .has_quick_masked_store = true,
      .has_gather = true,
      .has_math_steps = true,
      .word_permutation = "llvm.x86.avx512.permvar.si.512",
      .pair_permutation = "llvm.x86.avx512.vpermi2var.d.512",
      .line_bytes = 64,
      .way_bytes = 4096,
      .ways = 8,
      .cost = {.scalar_operation = 0.25,
               .vector_operation = 0.6,
               .shuffle = 1,
               .load = 0.7,
               .store = 1.5,
               .masked_store = 0.5,
               .gather = 1.5,
               .scatter = 2.5,
               .division = 4}}},
    {{"+avx2"},
     {.architecture = WEIR_X86_64,
      .vector_bits = 256,
      .vector_registers = 16,
      .shuffle_bits = 128,
      .least_masked_bytes = 4,
      .word_permutation = "llvm.x86.avx2.permd",
      .line_bytes = 64,
      .way_bytes = 4096,
      .ways = 8,
      .cost = {.scalar_operation = 0.25,
               .vector_operation = 0.4,
               .shuffle = 0.5,
               .load = 0.5,
               .store = 1,
               .masked_store = 2,
               .gather = 1.1,
               .scatter = 2,
               .division = 4}}},
    {{NULL},
     {.architecture = WEIR_X86_64,
      .vector_bits = 128,
      .vector_registers = 16,
      .shuffle_bits = 128,
      .line_bytes = 64,
      .way_bytes = 4096,
      .ways = 8,
      .cost = {.scalar_operation = 0.25,
               .vector_operation = 0.5,
               .shuffle = 0.5,
               .load = 0.5,
               .store = 1,
               .masked_store = 2,
               .gather = 1.1,
               .scatter = 2,
               .division = 4}}},
    {{NULL},
     {.architecture = WEIR_AARCH64,
      .vector_bits = 128,
      .vector_registers = 32,
      .shuffle_bits = 128,
      .line_bytes = 64,
      .way_bytes = 16384,
      .ways = 4,
      .cost = {.scalar_operation = 0.3,
               .vector_operation = 0.5,
               .shuffle = 0.5,
               .load = 0.5,
               .store = 1,
               .masked_store = 2,
               .gather = 1.5,
               .scatter = 2,
               .division = 6}}},
};

#ifdef __aarch64__
static const enum weir_architecture HOST = WEIR_AARCH64;
#else
static const enum weir_architecture HOST = WEIR_X86_64;
#endif

static bool names_linux(const char *system) {
  static const char *const SYSTEMS[] = {"", "-linux", "-linux-gnu", "-pc-linux-gnu",
                                        "-unknown-linux-gnu"};
  for (size_t i = 0; i < sizeof SYSTEMS / sizeof *SYSTEMS; i++)
    if (strcmp(system, SYSTEMS[i]) == 0)
      return true;
  return false;
}

static bool find_architecture(const char *triple, enum weir_architecture *found) {
  for (*found = WEIR_X86_64; *found <= WEIR_AARCH64; ++*found)
    for (size_t i = 0; i < 3; i++) {
      const char *name = ARCHITECTURES[*found].names[i];
      if (name && strncmp(triple, name, strlen(name)) == 0 && names_linux(triple + strlen(name)))
        return true;
    }
  return false;
}

static LLVMTargetRef load_back_end(enum weir_architecture architecture) {
  if (architecture == WEIR_X86_64) {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    weir_llvm_protect_mask_moves();
    return LLVMGetTargetFromName("x86-64");
  }
  LLVMInitializeAArch64TargetInfo();
  LLVMInitializeAArch64Target();
  LLVMInitializeAArch64TargetMC();
  LLVMInitializeAArch64AsmPrinter();
  return LLVMGetTargetFromName("aarch64");
}

bool weir_target_has_feature(const struct weir_target *target, const char *feature) {
  size_t length = strlen(feature);
  for (const char *at = target->features; (at = strstr(at, feature)); at += length)
    if (at[length] == ',' || at[length] == '\0')
      return true;
  return false;
}

static bool is_of_kind(const struct weir_target *target, const struct kind *kind) {
  for (size_t i = 0; i < 3 && kind->features[i]; i++)
    if (!weir_target_has_feature(target, kind->features[i]))
      return false;
  return target->architecture == kind->target.architecture;
}

static void describe_vectors(struct weir_target *target) {
  const struct kind *kind = KINDS;
  while (!is_of_kind(target, kind))
    kind++;
  struct weir_target named = *target;
  *target = kind->target;
  target->triple = named.triple;
  target->cpu = named.cpu;
  target->features = named.features;
  target->has_fma = target->architecture == WEIR_AARCH64 || weir_target_has_feature(target, "+fma");
}

static char *take_message(char *message) {
  char *copy = weir_checked(strdup(message));
  LLVMDisposeMessage(message);
  return copy;
}

static void describe_host(struct weir_target *target, LLVMTargetRef back_end) {
  char *cpu = take_message(LLVMGetHostCPUName());
  if (strcmp(cpu, "generic") == 0) {
    free(cpu);
    cpu = weir_checked(strdup(ARCHITECTURES[HOST].oldest_cpu));
  }
  target->cpu = cpu;
  char *probed = take_message(LLVMGetHostCPUFeatures());
  /* On AArch64 LLVM probes only a few features. The rest, such as halves, follow from the name. */
  char *all =
      HOST == WEIR_AARCH64 ? weir_llvm_cpu_features(back_end, target->triple, cpu, probed) : NULL;
  target->features = all ? all : probed;
  if (all)
    free(probed);
}

static bool describe_cpu(struct weir_target *target, LLVMTargetRef back_end, const char *cpu,
                         FILE *log) {
  bool is_native = !cpu || !*cpu || strcmp(cpu, "native") == 0;
  if (is_native && target->architecture == HOST) {
    describe_host(target, back_end);
    return true;
  }
  if (!cpu || !*cpu)
    cpu = ARCHITECTURES[target->architecture].oldest_cpu;
  target->features = weir_llvm_cpu_features(back_end, target->triple, cpu, "");
  if (!target->features) {
    fprintf(log, "error: unknown CPU '%s'; the choices are ", cpu);
    weir_llvm_print_cpus(back_end, target->triple, log);
    fputc('\n', log);
    return false;
  }
  target->cpu = weir_checked(strdup(cpu));
  return true;
}

bool weir_target_create(struct weir_target *target, const char *triple, const char *cpu,
                        bool optimising, FILE *log) {
  *target = (struct weir_target){.architecture = HOST};
  if (triple && *triple && !find_architecture(triple, &target->architecture)) {
    fprintf(log, "error: unknown target '%s'; the choices are %s\n", triple,
            "x86_64-linux-gnu, aarch64-linux-gnu");
    return false;
  }
  target->triple = ARCHITECTURES[target->architecture].triple;
  LLVMTargetRef back_end = load_back_end(target->architecture);
  if (!describe_cpu(target, back_end, cpu, log))
    return false;
  describe_vectors(target);
  target->machine =
      LLVMCreateTargetMachine(back_end, target->triple, target->cpu, target->features,
                              optimising ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelNone,
                              LLVMRelocPIC, LLVMCodeModelSmall);
  return true;
}

void weir_target_release(struct weir_target *target) {
  if (target->machine)
    LLVMDisposeTargetMachine(target->machine);
  free((char *)target->cpu);
  free((char *)target->features);
  *target = (struct weir_target){0};
}
