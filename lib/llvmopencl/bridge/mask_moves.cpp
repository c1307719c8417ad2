// LLVM widens a mask with a kmov, which clears the upper bits. But its register allocator takes
// that for a plain copy, and may spill the source in its place. A store of 8 bytes then writes 16.
//
//   kmovb %k1, %k2   =>   kandb %k1, %k1, %k2
#include "llvmopencl/bridge/mask_moves.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/Target/RegisterTargetPassConfigCallback.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace {

// The target's opcodes are in no installed header.
unsigned opcodeNamed(const MCInstrInfo &table, const std::string &name) {
  unsigned opcode = 0;
  while (opcode < table.getNumOpcodes() && table.getName(opcode) != name)
    opcode++;
  if (opcode == table.getNumOpcodes())
    reportFatalInternalError("no instruction " + Twine(name));
  return opcode;
}

// Until registers are allocated, a true copy is a COPY, so each kmov between masks is a widening.
struct ProtectMaskMoves : MachineFunctionPass {
  static inline char ID;
  DenseMap<unsigned, unsigned> conjunctions; // by the opcode of a move

  ProtectMaskMoves() : MachineFunctionPass(ID) {}

  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(MachineFunction &function) override {
    const TargetInstrInfo &table = *function.getSubtarget().getInstrInfo();
    bool changed = false;
    for (MachineBasicBlock &block : function) {
      for (MachineInstr &move : make_early_inc_range(block)) {
        StringRef name = table.getName(move.getOpcode());
        if (!move.isMoveReg() || !name.consume_front("KMOV"))
          continue;
        unsigned &conjunction = conjunctions[move.getOpcode()];
        if (!conjunction)
          conjunction = opcodeNamed(table, "KAND" + name.take_front().str() + "kk");
        BuildMI(block, move, move.getDebugLoc(), table.get(conjunction))
            .add(move.getOperand(0))
            .add(move.getOperand(1))
            .add(move.getOperand(1));
        move.eraseFromParent();
        changed = true;
      }
    }
    return changed;
  }
};

} // namespace

void weir_llvm_protect_mask_moves(void) {
  static RegisterTargetPassConfigCallback registration(
      [](TargetMachine &machine, PassManagerBase &, TargetPassConfig *passes) {
        if (machine.getTargetTriple().isX86())
          passes->insertPass(&FinalizeISelID, new ProtectMaskMoves);
      });
}
