#include "llvmopencl/backend/tune.h"

#include "llvmopencl/base/ir.h"

#include <llvm-c/Support.h>

/* In instructions. Selection and register allocation are quadratic in a block's length. */
enum {
  LARGE_FUNCTION = 12000,
  LONGEST_BLOCK = 300
};

static bool is_large(LLVMValueRef function) {
  unsigned size = 0;
  foreach_block (block, function)
    foreach_instruction (instruction, block)
      size++;
  return size > LARGE_FUNCTION;
}

/* From the end, so that each instruction moves once. */
static void split_blocks(LLVMValueRef function) {
  for (LLVMBasicBlockRef block = LLVMGetLastBasicBlock(function); block;
       block = LLVMGetPreviousBasicBlock(block)) {
    unsigned length = 0;
    /* An alloca outside the entry block would be a dynamic one. */
    for (LLVMValueRef at = LLVMGetLastInstruction(block);
         at && !LLVMIsAPHINode(at) && !LLVMIsAAllocaInst(at);) {
      LLVMValueRef before = LLVMGetPreviousInstruction(at);
      if (++length % LONGEST_BLOCK == 0)
        weir_split_block(at, "");
      at = before;
    }
  }
}

/* The schedulers' time grows with the square of a block's accesses and spills, and a core that runs
 * out of order does as well without them. In a large function three more passes are left out:
 * CodeGenPrepare starts again after each change and would join the blocks, and the other two keep
 * values live through all of it. */
void weir_tune_code_generator(LLVMModuleRef module) {
  bool has_large = false;
  foreach_function (function, module) {
    if (is_large(function)) {
      has_large = true;
      split_blocks(function);
    }
  }
  const char *const arguments[] = {
      "weircc",
      "-dag-maps-huge-region=64",
      "-enable-misched=false",
      "-post-RA-scheduler=false",
      has_large ? "-disable-cgp=true" : "-disable-cgp=false",
      has_large ? "-disable-lsr=true" : "-disable-lsr=false",
      has_large ? "-disable-machine-licm=true" : "-disable-machine-licm=false",
  };
  LLVMParseCommandLineOptions(sizeof arguments / sizeof *arguments, arguments, NULL);
}
