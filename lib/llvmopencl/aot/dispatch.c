/* Function multiversioning. A kernel that is compiled for several CPUs gets one descriptor, which
 * asks for the most memory that any version needs, and whose `run` calls the best version that the
 * CPU can execute. So the header is the same as for one CPU. */
#include "llvmopencl/aot/aot.h"
#include "llvmopencl/aot/cpu_features.h"
#include "llvmopencl/backend/targets.h"
#include "llvmopencl/base/checked.h"
#include "llvmopencl/base/ir.h"
#include "llvmopencl/base/marks.h"
#include "llvmopencl/bridge/module.h"
#include "llvmopencl/workgroup/workgroup.h"

#include <llvm-c/Linker.h>
#include <sys/param.h>

extern const char weir_x86_64_probe_bitcode[], weir_aarch64_probe_bitcode[];
extern const uint64_t weir_x86_64_probe_bitcode_size, weir_aarch64_probe_bitcode_size;

#define NAME(name, word, bit) "+" name,
static const char *const *const FEATURE_NAMES[] = {
    [WEIR_X86_64] = (const char *const[]){WEIR_X86_64_FEATURES(NAME) NULL},
    [WEIR_AARCH64] = (const char *const[]){WEIR_AARCH64_FEATURES(NAME) NULL},
};

enum {
  RUN_FIELD = 6,
  RUN_PARAMETERS = 5,
  LOCAL_MEMORY_PARAMETER = 1,
};

static uint64_t needed_features(const struct weir_target *target) {
  const char *const *names = FEATURE_NAMES[target->architecture];
  uint64_t needed = 0;
  for (unsigned i = 0; names[i]; i++)
    needed |= (uint64_t)weir_target_has_feature(target, names[i]) << i;
  return needed;
}

static int rank(const struct weir_target *target) {
  return (int)target->vector_bits + __builtin_popcountll(needed_features(target));
}

void weir_aot_sort_targets(struct weir_target *targets, size_t count) {
  /* Stable, unlike qsort, so that the output does not depend on the C library. */
  for (size_t i = 1; i < count; i++)
    for (size_t j = i; j > 0 && rank(&targets[j]) < rank(&targets[j - 1]); j--) {
      struct weir_target moved = targets[j];
      targets[j] = targets[j - 1];
      targets[j - 1] = moved;
    }
}

void weir_aot_mark_version(LLVMModuleRef module, const struct weir_target *target) {
  foreach_function (function, module) {
    if (LLVMIsDeclaration(function))
      continue;
    weir_mark(function, "target-cpu", target->cpu);
    weir_mark(function, "target-features", target->features);
  }
}

static struct weir_code merge(const struct weir_aot_version *versions, size_t count) {
  struct weir_code all = versions[0].code;
  for (size_t i = 1; i < count; i++) {
    const struct weir_code *code = &versions[i].code;
    all.flags = (all.flags & code->flags) | ((all.flags | code->flags) & WEIR_CODE_RECURSES);
    all.local_bytes = MAX(all.local_bytes, code->local_bytes);
    all.private_fixed_bytes = MAX(all.private_fixed_bytes, code->private_fixed_bytes);
    all.private_item_bytes = MAX(all.private_item_bytes, code->private_item_bytes);
    all.items_at_once = MAX(all.items_at_once, code->items_at_once);
  }
  return all;
}

/* Deletes the version's own descriptor, and names its function after its CPU for profilers. */
static LLVMValueRef take_run(struct weir_ir *ir, const struct weir_aot_version *version) {
  LLVMValueRef descriptor = LLVMGetNamedGlobal(ir->module, version->symbol);
  LLVMValueRef run = operand(LLVMGetInitializer(descriptor), RUN_FIELD);
  LLVMDeleteGlobal(descriptor);
  weir_set_name(run,
                weir_format(ir->pool, "%s.%s", weir_stem(ir->pool, run), version->target->cpu));
  return run;
}

static LLVMValueRef write_dispatcher(struct weir_ir *ir, const struct weir_aot_kernel *kernel,
                                     const struct weir_aot_version *versions, size_t count) {
  LLVMValueRef chosen = take_run(ir, &versions[0]);
  LLVMTypeRef type = LLVMGlobalGetValueType(chosen);
  LLVMValueRef dispatcher =
      LLVMAddFunction(ir->module, weir_format(ir->pool, "%s.dispatch", kernel->stem), type);
  LLVMSetLinkage(dispatcher, LLVMInternalLinkage);
  LLVMValueRef parameters[RUN_PARAMETERS];
  LLVMGetParams(dispatcher, parameters);
  build_in(ir, LLVMAppendBasicBlockInContext(ir->context, dispatcher, "entry"));
  LLVMValueRef present = weir_call(ir, weir_declare(ir, WEIR_PROBE_SYMBOL, ir->i64, NULL, 0), NULL);
  for (size_t i = 1; i < count; i++) {
    LLVMValueRef needed = integer(ir->i64, (int64_t)needed_features(versions[i].target));
    LLVMValueRef can_run = compare(ir, LLVMIntEQ, binary(ir, LLVMAnd, present, needed), needed);
    chosen = choose(ir, can_run, take_run(ir, &versions[i]), chosen);
  }
  /* A version in which the recursion was optimised away leaves this byte alone. */
  if (kernel->code.flags & WEIR_CODE_RECURSES)
    weir_store(ir, integer(ir->i8, 0),
               weir_add_constant(ir, parameters[LOCAL_MEMORY_PARAMETER], -1), 1);
  LLVMBuildCall2(ir->builder, type, chosen, parameters, RUN_PARAMETERS, "");
  LLVMBuildRetVoid(ir->builder);
  return dispatcher;
}

void weir_aot_join_versions(LLVMModuleRef module, struct weir_aot_kernel *kernel,
                            const struct weir_aot_version *versions, size_t count) {
  struct weir_pool pool = {0};
  struct weir_ir ir;
  weir_open_ir(&ir, &pool, module);
  kernel->code = merge(versions, count);
  weir_define_code(&ir, kernel->symbol, &kernel->code,
                   write_dispatcher(&ir, kernel, versions, count));
  weir_close_ir(&ir);
  weir_free_pool(&pool);
}

bool weir_aot_define_probe(LLVMModuleRef module, const struct weir_target *target) {
  struct weir_bytes bitcode = {weir_aarch64_probe_bitcode, weir_aarch64_probe_bitcode_size};
  if (target->architecture == WEIR_X86_64) {
    bitcode = (struct weir_bytes){weir_x86_64_probe_bitcode, weir_x86_64_probe_bitcode_size};
    /* CPUID is inline assembly. */
    LLVMInitializeX86AsmParser();
  }
  LLVMContextRef context = LLVMGetModuleContext(module);
  if (LLVMLinkModules2(module, weir_checked(weir_llvm_read_bitcode(context, bitcode, NULL))))
    return false;
  LLVMSetLinkage(LLVMGetNamedFunction(module, WEIR_PROBE_SYMBOL), LLVMInternalLinkage);
  return true;
}
