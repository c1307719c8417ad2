// The target that Clang compiles for. C++ only.
#ifndef WEIR_BRIDGE_SPIR_H
#define WEIR_BRIDGE_SPIR_H

namespace clang {
class TargetInfo;
}

// SPIR as given, with `__int128` and with any processor's operands in inline assembly.
clang::TargetInfo *weir_extend_spir(clang::TargetInfo &spir);

#endif
