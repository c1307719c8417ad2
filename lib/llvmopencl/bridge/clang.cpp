// Runs Clang's parser and code generator, and none of LLVM's passes.
#include "llvmopencl/bridge/clang.h"

#include "llvmopencl/bridge/spir.h"

#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Decl.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/SemaConsumer.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace llvm;

namespace {

class SuppliedFile : public vfs::File {
public:
  SuppliedFile(vfs::Status description, StringRef text)
      : description(std::move(description)), text(text) {}

  ErrorOr<vfs::Status> status() override {
    return description;
  }

  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &name, int64_t, bool,
                                                   bool) override {
    return MemoryBuffer::getMemBuffer(text, name.str());
  }

  std::error_code close() override {
    return {};
  }

private:
  vfs::Status description;
  StringRef text;
};

// Every path that Clang tries goes to the job's `lookup`.
class SuppliedFiles : public vfs::ProxyFileSystem {
public:
  explicit SuppliedFiles(const weir_clang_job &job)
      : ProxyFileSystem(vfs::createPhysicalFileSystem().release()), job(job) {}

  ErrorOr<vfs::Status> status(const Twine &path) override {
    auto file = openFileForRead(path);
    return file ? (*file)->status() : file.getError();
  }

  bool exists(const Twine &path) override {
    return static_cast<bool>(status(path));
  }

  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &path) override {
    weir_clang_file file = job.lookup(job.files, path.str().c_str());
    if (file.error)
      return std::error_code(file.error, std::generic_category());
    using sys::fs::file_type;
    vfs::Status description(path, {file.identity.high, file.identity.low}, {}, 0, 0, file.text.size,
                            file.is_folder ? file_type::directory_file : file_type::regular_file,
                            sys::fs::all_read);
    return std::make_unique<SuppliedFile>(
        description, StringRef(static_cast<const char *>(file.text.data), file.text.size));
  }

private:
  const weir_clang_job &job;
};

// In C99 an `inline` function alone defines no symbol, and Clang emits no body for it unless it
// optimises. Kernels count on one.
class InlineDefiner : public clang::ASTConsumer {
public:
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl *declaration : group) {
      auto *function = dyn_cast<clang::FunctionDecl>(declaration);
      if (!function || !function->doesThisDeclarationHaveABody() || !function->isInlined() ||
          !function->isExternallyVisible())
        continue;
      function->setInlineSpecified(false);
      function->addAttr(clang::WeakAttr::CreateImplicit(function->getASTContext()));
    }
    return true;
  }
};

// Declares the built-ins that Clang's own table lacks, in the same way: for one look-up.
class BuiltinDeclarer : public clang::ExternalSemaSource {
public:
  BuiltinDeclarer(const weir_clang_job &job, clang::ASTContext &ast) : job(job), ast(ast) {}

  bool LookupUnqualified(clang::LookupResult &found, clang::Scope *) override {
    const clang::IdentifierInfo *name = found.getLookupName().getAsIdentifierInfo();
    if (!name || found.isForRedeclaration() ||
        found.getLookupKind() != clang::Sema::LookupOrdinaryName)
      return false;
    weir_clang_signature overloads[WEIR_MAX_OVERLOADS];
    size_t count = job.declare(name->getNameStart(), overloads);
    for (size_t i = 0; i < count; i++)
      found.addDecl(declare(name, overloads[i], found.getNameLoc()));
    if (count > 1)
      found.resolveKind();
    return count > 0;
  }

private:
  clang::QualType typeOf(const weir_clang_type &given) const {
    const clang::QualType types[] = {ast.CharTy,          ast.UnsignedCharTy, ast.ShortTy,
                                     ast.UnsignedShortTy, ast.IntTy,          ast.UnsignedIntTy,
                                     ast.LongTy,          ast.UnsignedLongTy, ast.HalfTy,
                                     ast.FloatTy,         ast.DoubleTy,       ast.VoidTy,
                                     ast.OCLImage2dROTy,  ast.OCLImage2dWOTy, ast.OCLImage2dRWTy};
    clang::QualType type = types[StringRef("chstijlmHfdvRWB").find(given.code)];
    if (given.width)
      type = ast.getExtVectorType(type, given.width);
    if (!given.space)
      return type;
    return ast.getPointerType(ast.getAddrSpaceQualType(
        given.is_const ? type.withConst() : type,
        given.space == 1 ? clang::LangAS::opencl_global : clang::LangAS::opencl_local));
  }

  clang::FunctionDecl *declare(const clang::IdentifierInfo *name,
                               const weir_clang_signature &signature, clang::SourceLocation at) {
    SmallVector<clang::QualType> types;
    for (unsigned i = 1; i < signature.count; i++)
      types.push_back(typeOf(signature.types[i]));
    clang::FunctionProtoType::ExtProtoInfo convention(
        ast.getDefaultCallingConvention(/*IsVariadic=*/false, /*IsCXXMethod=*/false));
    auto *function = clang::FunctionDecl::Create(
        ast, ast.getTranslationUnitDecl(), at, at, name,
        ast.getFunctionType(typeOf(signature.types[0]), types, convention), nullptr,
        clang::SC_Extern);
    SmallVector<clang::ParmVarDecl *> parameters;
    for (clang::QualType type : types) {
      parameters.push_back(clang::ParmVarDecl::Create(ast, function, {}, {}, nullptr, type, nullptr,
                                                      clang::SC_None, nullptr));
      parameters.back()->setScopeInfo(0, parameters.size() - 1);
    }
    function->setParams(parameters);
    function->setImplicit();
    if (!ast.getLangOpts().CPlusPlus)
      function->addAttr(clang::OverloadableAttr::CreateImplicit(ast));
    return function;
  }

  const weir_clang_job &job;
  clang::ASTContext &ast;
};

// Clang declares a built-in's overloads only when a look-up finds nothing else, so a program's own
// overload would hide them all. When a program declares a name, they go into the same scope.
class OverloadKeeper : public clang::SemaConsumer, public clang::ASTMutationListener {
public:
  explicit OverloadKeeper(const weir_clang_job &job) : job(job) {}

  void InitializeSema(clang::Sema &analyser) override {
    sema = &analyser;
    sema->addExternalSource(makeIntrusiveRefCnt<BuiltinDeclarer>(job, sema->getASTContext()));
  }

  clang::ASTMutationListener *GetASTMutationListener() override {
    return this;
  }

  void AddedVisibleDecl(const clang::DeclContext *context, const clang::Decl *added) override {
    if (const auto *shadow = dyn_cast<clang::UsingShadowDecl>(added))
      added = shadow->getTargetDecl();
    const clang::FunctionDecl *function = added->getAsFunction();
    if (!sema || !sema->TUScope || !function || function->isImplicit() ||
        function->isInvalidDecl() || function->isLocalExternDecl() ||
        !context->getRedeclContext()->isTranslationUnit())
      return;
    const clang::IdentifierInfo *name = function->getIdentifier();
    if (name && !name->getName().starts_with("__") && seen.insert(name).second &&
        !job.hides_builtin(name->getNameStart()))
      declareBuiltinsBeside(const_cast<clang::FunctionDecl *>(function));
  }

private:
  void declareBuiltinsBeside(clang::FunctionDecl *own) {
    clang::LookupResult builtins(*sema, own->getNameInfo(), clang::Sema::LookupOrdinaryName);
    builtins.suppressDiagnostics();
    sema->LookupBuiltin(builtins);
    for (clang::NamedDecl *found : builtins) {
      auto *builtin = dyn_cast<clang::FunctionDecl>(found);
      if (!builtin || !sema->IsOverload(own, builtin, /*UseMemberUsingDeclRules=*/false))
        continue;
      builtin->getDeclContext()->addDecl(builtin);
      sema->PushOnScopeChains(builtin, sema->TUScope, /*AddToContext=*/false);
    }
  }

  const weir_clang_job &job;
  clang::Sema *sema = nullptr;
  DenseSet<const clang::IdentifierInfo *> seen;
};

class GenerateModule : public clang::ASTFrontendAction {
public:
  GenerateModule(LLVMContext &context, const weir_clang_job &job) : context(context), job(job) {}

  std::unique_ptr<Module> module;

private:
  bool BeginInvocation(clang::CompilerInstance &compiler) override {
    compiler.setTarget(weir_extend_spir(compiler.getTarget()));
    return true;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        StringRef name) override {
    auto created = clang::CreateLLVMCodeGen(compiler, name, context);
    generator = created.get();
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<OverloadKeeper>(job));
    if (!compiler.getLangOpts().CPlusPlus)
      consumers.push_back(std::make_unique<InlineDefiner>());
    consumers.push_back(std::move(created));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  void EndSourceFileAction() override {
    module = generator->ReleaseModule();
  }

  LLVMContext &context;
  const weir_clang_job &job;
  clang::CodeGenerator *generator = nullptr;
};

std::unique_ptr<Module> compile(LLVMContext &context, const weir_clang_job &job, raw_ostream &log) {
  auto invocation = std::make_shared<clang::CompilerInvocation>();
  clang::DiagnosticOptions plain;
  clang::TextDiagnosticPrinter printer(log, plain);
  clang::DiagnosticsEngine engine(clang::DiagnosticIDs::create(), plain, &printer, false);
  if (!clang::CompilerInvocation::CreateFromArgs(*invocation, {job.arguments, job.argument_count},
                                                 engine))
    return nullptr;

  clang::CompilerInstance compiler(invocation);
  log.enable_colors(compiler.getDiagnosticOpts().ShowColors);
  compiler.setVerboseOutputStream(log);
  compiler.setVirtualFileSystem(makeIntrusiveRefCnt<SuppliedFiles>(job));
  compiler.createDiagnostics(new clang::TextDiagnosticPrinter(log, compiler.getDiagnosticOpts()));
  GenerateModule action(context, job);
  return compiler.ExecuteAction(action) ? std::move(action.module) : nullptr;
}

} // namespace

void weir_normalise_path(char *path) {
  SmallString<128> plain(path);
  sys::path::remove_dots(plain, /*remove_dot_dot=*/true);
  std::memcpy(path, plain.c_str(), plain.size() + 1);
}

LLVMModuleRef weir_clang_compile(LLVMContextRef context, const weir_clang_job *job) {
  std::string messages;
  raw_string_ostream log(messages);
  std::unique_ptr<Module> module = compile(*unwrap(context), *job, log);
  fwrite(messages.data(), 1, messages.size(), job->log);
  return wrap(module.release());
}
