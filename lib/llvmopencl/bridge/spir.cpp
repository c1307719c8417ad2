// Clang's class for SPIR is private, so this one copies its data and forwards to it.
#include "llvmopencl/bridge/spir.h"

#include <clang/Basic/Builtins.h>
#include <clang/Basic/TargetInfo.h>
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace {

class ExtendedSpir final : public TargetInfo {
public:
  explicit ExtendedSpir(TargetInfo &spir) : TargetInfo(spir), spir(&spir) {}

  bool hasInt128Type() const override {
    return true;
  }

  // No assembly is ever assembled. Whether it is harmless or dead is decided on the IR.
  bool validateAsmConstraint(const char *&name, ConstraintInfo &info) const override {
    info.setAllowsRegister();
    return llvm::isAlpha(*name);
  }

  bool isValidGCCRegisterName(StringRef name) const override {
    return !name.empty();
  }

  ArrayRef<const char *> getGCCRegNames() const override {
    return {};
  }

  ArrayRef<GCCRegAlias> getGCCRegAliases() const override {
    return {};
  }

  // The rest is all that SPIR overrides.
  void getTargetDefines(const LangOptions &language, MacroBuilder &macros) const override {
    spir->getTargetDefines(language, macros);
  }

  llvm::SmallVector<Builtin::InfosShard> getTargetBuiltins() const override {
    return spir->getTargetBuiltins();
  }

  BuiltinVaListKind getBuiltinVaListKind() const override {
    return spir->getBuiltinVaListKind();
  }

  std::string_view getClobbers() const override {
    return spir->getClobbers();
  }

  CallingConv getDefaultCallingConv() const override {
    return spir->getDefaultCallingConv();
  }

  CallingConvCheckResult checkCallingConvention(CallingConv convention) const override {
    return spir->checkCallingConvention(convention);
  }

  std::optional<unsigned> getDWARFAddressSpace(unsigned space) const override {
    return spir->getDWARFAddressSpace(space);
  }

  bool hasBitIntType() const override {
    return spir->hasBitIntType();
  }

  bool useFP16ConversionIntrinsics() const override {
    return spir->useFP16ConversionIntrinsics();
  }

  bool checkArithmeticFenceSupported() const override {
    return spir->checkArithmeticFenceSupported();
  }

  bool hasFeature(StringRef feature) const override {
    return spir->hasFeature(feature);
  }

private:
  IntrusiveRefCntPtr<TargetInfo> spir;
};

} // namespace

TargetInfo *weir_extend_spir(TargetInfo &spir) {
  return new ExtendedSpir(spir);
}
