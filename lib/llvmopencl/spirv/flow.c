/* The blocks of a function. A block is read once a branch to it has been, so its dominators come
 * before it whatever their order in the module, and one that nothing reaches is dropped. Only a
 * phi can name a value that is yet to come, so phis get their operands last. */
#include "llvmopencl/spirv/reader.h"

struct spirv_body {
  WEIR_LIST(struct spirv_id *) labels, reached;
  spirv_instructions phis;
};

static struct spirv_id *next_label(struct spirv_reader *reader) {
  struct spirv_id *label = weir_spirv_id(reader, weir_spirv_next_word(reader));
  spirv_require(reader, label->block && label->function == reader->function,
                "%%%u is not a label of this function", label->number);
  return label;
}

static LLVMBasicBlockRef next_target(struct spirv_reader *reader) {
  struct spirv_id *label = next_label(reader);
  spirv_require(reader, label != reader->body->labels.at[0], "it leads to the first block");
  if (!label->is_started)
    weir_push(&reader->pool, reader->body->reached, label);
  label->is_started = true;
  return label->block;
}

static LLVMValueRef read_branch(struct spirv_reader *reader) {
  return LLVMBuildBr(reader->ir.builder, next_target(reader));
}

static LLVMValueRef read_conditional(struct spirv_reader *reader) {
  LLVMValueRef condition = weir_spirv_next_of(reader, reader->ir.i1);
  LLVMBasicBlockRef if_true = next_target(reader);
  return LLVMBuildCondBr(reader->ir.builder, condition, if_true, next_target(reader));
}

static LLVMValueRef read_switch(struct spirv_reader *reader) {
  LLVMValueRef selector = weir_spirv_next_in(reader, SPIRV_INTEGER | SPIRV_SCALAR);
  LLVMValueRef choice = LLVMBuildSwitch(reader->ir.builder, selector, next_target(reader), 0);
  while (spirv_has_more(reader)) {
    LLVMValueRef value = weir_spirv_next_literal(reader, LLVMTypeOf(selector));
    LLVMAddCase(choice, value, next_target(reader));
  }
  return choice;
}

static LLVMValueRef read_return(struct spirv_reader *reader) {
  LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(reader->ir.builder));
  LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
  if (reader->at.opcode == SpvOpReturnValue)
    return LLVMBuildRet(reader->ir.builder, weir_spirv_next_of(reader, type));
  spirv_require(reader, type == reader->ir.none, "the function must return a value");
  return LLVMBuildRetVoid(reader->ir.builder);
}

static LLVMValueRef read_unreachable(struct spirv_reader *reader) {
  return LLVMBuildUnreachable(reader->ir.builder);
}

static LLVMValueRef read_phi(struct spirv_reader *reader) {
  LLVMValueRef last = LLVMGetLastInstruction(LLVMGetInsertBlock(reader->ir.builder));
  spirv_require(reader, !last || LLVMIsAPHINode(last), "it is not at the start of its block");
  spirv_require(reader, LLVMTypeIsSized(reader->at.type->llvm), "the type has no size");
  weir_push(&reader->pool, reader->body->phis, reader->at.words);
  return LLVMBuildPhi(reader->ir.builder, reader->at.type->llvm, "");
}

const struct spirv_rule weir_spirv_flow_rules[] = {
    {SpvOpBranch, read_branch, 0, NULL},
    {SpvOpBranchConditional, read_conditional, 0, NULL},
    {SpvOpSwitch, read_switch, 0, NULL},
    {SpvOpReturn, read_return, 0, NULL},
    {SpvOpReturnValue, read_return, 0, NULL},
    {SpvOpUnreachable, read_unreachable, 0, NULL},
    {SpvOpPhi, read_phi, 0, NULL},
    {0},
};

/* SPIR-V has an operand for each predecessor, and LLVM one for each edge. */
static void complete_phi(struct spirv_reader *reader, const uint32_t *words) {
  weir_spirv_seek(reader, words);
  LLVMValueRef phi = reader->at.result->value;
  struct weir_map parents = {0};
  while (spirv_has_more(reader)) {
    uint32_t number = weir_spirv_next_word(reader);
    LLVMBasicBlockRef parent = next_label(reader)->last_block;
    if (!parent || !weir_insert(&reader->pool, &parents, parent))
      continue;
    const struct spirv_id *id = weir_spirv_operand(reader, number);
    spirv_require(reader, id->type->llvm == LLVMTypeOf(phi), "%%%u has the wrong type", number);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(parent);
    build_before(&reader->ir, branch);
    LLVMValueRef value = weir_spirv_value(reader, id);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
      if (LLVMGetSuccessor(branch, i) == LLVMGetInstructionParent(phi))
        weir_add_incoming(phi, value, parent);
  }
}

static void read_block(struct spirv_reader *reader, struct spirv_id *label) {
  build_in(&reader->ir, label->block);
  weir_spirv_forget_line(reader);
  const uint32_t *words = label->words;
  while (!LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(reader->ir.builder))) {
    words += spirv_length(words);
    if (spirv_opcode(words) == SpvOpLabel || spirv_opcode(words) == SpvOpFunctionEnd) {
      weir_spirv_seek(reader, label->words);
      weir_spirv_fail(reader, "the block does not end in a branch or a return");
    }
    weir_spirv_read(reader, words);
  }
  label->last_block = LLVMGetInsertBlock(reader->ir.builder);
}

void weir_spirv_define_function(struct spirv_reader *reader, struct spirv_id *function) {
  if (LLVMGetIntrinsicID(function->callee))
    return;
  struct spirv_body *body = weir_new(&reader->pool, struct spirv_body, 1);
  for (const uint32_t *words = function->words; spirv_opcode(words) != SpvOpFunctionEnd;
       words += spirv_length(words)) {
    if (spirv_opcode(words) != SpvOpLabel)
      continue;
    struct spirv_id *label = weir_spirv_id(reader, words[1]);
    label->block = LLVMAppendBasicBlockInContext(reader->ir.context, function->callee, label->name);
    weir_push(&reader->pool, body->labels, label);
  }
  weir_spirv_seek(reader, function->words);
  if (body->labels.count == 0) {
    spirv_require(reader, LLVMGetLinkage(function->callee) == LLVMExternalLinkage,
                  "it has no body, and is not imported");
    return;
  }
  reader->function = function->words;
  reader->body = body;
  weir_push(&reader->pool, body->reached, body->labels.at[0]);
  foreach_item (label, body->reached)
    read_block(reader, label);
  foreach_item (phi, body->phis)
    complete_phi(reader, phi);
  foreach_item (label, body->labels)
    if (!label->last_block)
      LLVMDeleteBasicBlock(label->block);
  reader->function = NULL;
  reader->body = NULL;
}
