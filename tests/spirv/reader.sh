#!/bin/bash
# The SPIR-V reader, on what compilers seldom write: the modules in modules/, faulty ones, and
# lines. barriers.sh has what Clang writes.
# shellcheck source=../compiler/client.bash
source "${srcdir:?}/tests/compiler/client.bash"

# Writes k.spv from start.spvasm and the standard input.
assemble() {
  needs spirv-as
  cat "$srcdir/tests/spirv/start.spvasm" - | spirv-as --target-env spv1.4 - -o k.spv
}

# assemble_body INSTRUCTION...: the body of %f, which may use %me.
assemble_body() {
  printf '%s\n' '%f = OpFunction %int None %function' '%me = OpFunctionParameter %int' \
    '%start = OpLabel' "$@" OpFunctionEnd | assemble
}

test_modules_give_their_results() {
  local module
  for module in "$srcdir"/tests/spirv/modules/*.spvasm; do
    assemble <"$module"
    exits 0 "$CLIENT" module=k.spv run=k
    same "${module##*/} $(tail -1 out)" "${module##*/} k: $(sed -n 's/^; gives: //p' "$module")"
  done
}

# is_refused PATTERN INSTRUCTION...
is_refused() {
  assemble_body "${@:2}"
  exits 1 "$WEIRCC" k.spv -o k.o
  has err "^k.spv: error: (%[0-9]+ = )?$1"
}

test_an_error_names_the_instruction() {
  local at='at byte 0x[0-9a-f]+:'
  is_refused "OpIAdd $at %[0-9]+ has the wrong type" '%r = OpIAdd %long %me %me' 'OpReturnValue %r'
  is_refused "OpIAdd $at %[0-9]+ is not defined" '%r = OpIAdd %int %me %absent' 'OpReturnValue %r'
  is_refused "OpIAdd $at %[0-9]+ belongs to another" '%r = OpIAdd %int %me %k_me' 'OpReturnValue %r'
  is_refused "OpKill $at the device does not support" OpKill
  is_refused "OpLabel $at the block does not end" '%r = OpNot %int %me'
  is_refused "OpCompositeExtract $at the type has no member 0" \
    '%r = OpCompositeExtract %int %me 0' 'OpReturnValue %r'
  is_refused "OpExtInst $at the device has no sin for these operands" \
    '%r = OpExtInst %int %std sin %me' 'OpReturnValue %r'
  is_refused "OpControlBarrier $at %[0-9]+ is not a constant" 'OpControlBarrier %me %two %zero' \
    'OpReturnValue %me'
  is_refused "OpFunction $at the code is not valid: .*dominate" 'OpSwitch %me %a 0 %b' \
    '%a = OpLabel' '%x = OpNot %int %me' 'OpBranch %b' '%b = OpLabel' 'OpReturnValue %x'
}

test_only_intrinsics_of_arithmetic_are_imported() {
  local name
  for name in llvm.usub.sat.i32 llvm.x86.rdpid llvm.absent; do
    assemble <<<"OpDecorate %f LinkageAttributes \"$name\" Import
      %f = OpFunction %int None %function
      %me = OpFunctionParameter %int
      OpFunctionEnd"
    exits 1 "$WEIRCC" k.spv -o k.o
    has err "OpFunction at .* the device has no '$name' of this type"
  done
}

test_the_build_log_has_the_error() {
  assemble_body OpKill
  exits 0 "$CLIENT" module=k.spv
  has out '^program.spv: error: OpKill at byte' '^build: -11$'
}

test_other_kinds_of_module_are_refused() {
  needs spirv-as
  spirv-as - -o k.spv <<<'OpMemoryModel Physical32 OpenCL'
  exits 1 "$WEIRCC" k.spv -o k.o
  has err 'compile for spir64'
  spirv-as - -o k.spv <<<'OpMemoryModel Logical GLSL450'
  exits 1 "$WEIRCC" k.spv -o k.o
  has err 'not for OpenCL'
  head -c -4 k.spv >short.spv
  exits 1 "$WEIRCC" short.spv -o k.o
  has err 'the module is cut short'
  echo 'OpMemoryModel Physical64 OpenCL' >text.spv
  exits 2 "$WEIRCC" text.spv -o k.o
  has err 'magic number'
}

test_weircc_links_a_module_with_source() {
  assemble <<<'OpDecorate %f LinkageAttributes "square" Import
    %f = OpFunction %int None %function
    %me = OpFunctionParameter %int
    OpFunctionEnd'
  echo 'int square(int x) { return x * x; }' >square.cl
  exits 0 "$WEIRCC" k.spv square.cl --emit=binary -o k.bin --header k.h
  has k.h 'int[0-9a-z_]* \*arg_out'
  exits 0 "$CLIENT" binary=k.bin run=k
  has out '^k: 0 1 4 9$'
}

# racy_module DECLARATIONS LINES: all work-items write one local variable, after LINES.
racy_module() {
  assemble <<<"$1
    OpName %shared \"_ZZ4mainE6shared\"
    %local_int = OpTypePointer Workgroup %int
    %shared = OpVariable %local_int Workgroup
    %f = OpFunction %int None %function
    %me = OpFunctionParameter %int
    %start = OpLabel
    $2
    OpStore %shared %me
    OpReturnValue %me
    OpFunctionEnd"
}

test_reports_quote_the_text_that_a_module_holds() {
  racy_module '%file = OpString "absent.cpp"
    OpSource OpenCL_CPP 1 %file "first
"
    OpSourceContinued "shared = me;"' 'OpLine %file 2 8'
  "$builddir/weir-check" "$CLIENT" module=k.spv run=k >out 2>&1 && fail 'no race was found'
  has out 'absent.cpp:2:8' 'shared = me;' 'writes local shared'
}

test_reports_need_no_lines() {
  racy_module '' ''
  "$builddir/weir-check" "$CLIENT" module=k.spv run=k >out 2>&1 && fail 'no race was found'
  has out "^weir: race: in kernel 'k'"
}

test_a_line_in_a_library_counts_as_its_call() {
  printf '\n\nstore(shared, me);\n' >main.cpp
  racy_module '%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
    %own_path = OpString "main.cpp"
    %header_path = OpString "/opt/include/sycl/store.hpp"
    %own = OpExtInst %void %debug DebugSource %own_path
    %header = OpExtInst %void %debug DebugSource %header_path
    %block = OpExtInst %void %debug DebugLexicalBlock %own %one %one %own
    %store = OpExtInst %void %debug DebugLexicalBlock %header %one %one %header
    %call = OpExtInst %void %debug DebugInlinedAt %three %block' \
    '%scope = OpExtInst %void %debug DebugScope %store %call
    %line = OpExtInst %void %debug DebugLine %header %hundred %hundred %one %one'
  "$builddir/weir-check" "$CLIENT" module=k.spv run=k >out 2>&1 && fail 'no race was found'
  has out 'main.cpp:3' 'store\(shared, me\);'
  lacks out 'store.hpp'
}

# As in SYCL, the entry point passes its parameter on.
test_arguments_take_their_names_from_debug_info() {
  assemble <<<'%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
    OpEntryPoint Kernel %outer "outer"
    %path = OpString "main.cpp"
    %name = OpString "_arg_sums"
    %own = OpExtInst %void %debug DebugSource %path
    %variable = OpExtInst %void %debug DebugLocalVariable %name %own %own %one %one %own %zero
    %outer = OpFunction %void None %kernel
    %given = OpFunctionParameter %global_int
    %outer_start = OpLabel
    %call = OpFunctionCall %void %inner %given
    OpReturn
    OpFunctionEnd
    %inner = OpFunction %void None %kernel
    %passed = OpFunctionParameter %global_int
    %inner_start = OpLabel
    %value = OpExtInst %void %debug DebugValue %variable %passed %own
    OpReturn
    OpFunctionEnd
    %f = OpFunction %int None %function
    %me = OpFunctionParameter %int
    %start = OpLabel
    OpReturnValue %me
    OpFunctionEnd'
  exits 0 "$WEIRCC" k.spv --kernel=outer -o k.o --header k.h
  has k.h '\*arg_sums'
}

test_explain_demangles() {
  assemble <<<'OpEntryPoint Kernel %k "_ZTSN5outer5innerE"
    %f = OpFunction %int None %function
    %me = OpFunctionParameter %int
    %start = OpLabel
    OpReturnValue %me
    OpFunctionEnd'
  exits 0 "$WEIRCC" k.spv --explain -o k.o
  has out '^kernel outer::inner: '
}

run_tests
