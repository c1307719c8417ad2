/* What the device offers of SPIR-V: the lists behind its queries. Each applies X to its entries. */
#ifndef WEIR_SPIRV_FEATURES_H
#define WEIR_SPIRV_FEATURES_H

/* X(minor): the versions 1.MINOR. */
#define WEIR_SPIRV_VERSIONS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6)

/* X(text) */
#define WEIR_SPIRV_INSTRUCTION_SETS(X)                                                             \
  X("OpenCL.std")                                                                                  \
  X("OpenCL.DebugInfo.100")                                                                        \
  X("NonSemantic.Shader.DebugInfo.100")                                                            \
  X("NonSemantic.Shader.DebugInfo.200")

/* X(name) */
#define WEIR_SPIRV_EXTENSIONS(X)                                                                   \
  X(SPV_EXT_shader_atomic_float16_add)                                                             \
  X(SPV_EXT_shader_atomic_float_add)                                                               \
  X(SPV_EXT_shader_atomic_float_min_max)                                                           \
  X(SPV_INTEL_fp_fast_math_mode)                                                                   \
  X(SPV_INTEL_global_variable_decorations)                                                         \
  X(SPV_INTEL_memory_access_aliasing)                                                              \
  X(SPV_INTEL_optnone)                                                                             \
  X(SPV_INTEL_subgroups)                                                                           \
  X(SPV_KHR_bit_instructions)                                                                      \
  X(SPV_KHR_expect_assume)                                                                         \
  X(SPV_KHR_integer_dot_product)                                                                   \
  X(SPV_KHR_linkonce_odr)                                                                          \
  X(SPV_KHR_no_integer_wrap_decoration)                                                            \
  X(SPV_KHR_non_semantic_info)                                                                     \
  X(SPV_KHR_subgroup_rotate)                                                                       \
  X(SPV_KHR_uniform_group_instructions)

/* X(name), as in spirv.h after SpvCapability. */
#define WEIR_SPIRV_CAPABILITIES(X)                                                                 \
  X(Addresses)                                                                                     \
  X(AtomicFloat16AddEXT)                                                                           \
  X(AtomicFloat16MinMaxEXT)                                                                        \
  X(AtomicFloat32AddEXT)                                                                           \
  X(AtomicFloat32MinMaxEXT)                                                                        \
  X(AtomicFloat64AddEXT)                                                                           \
  X(AtomicFloat64MinMaxEXT)                                                                        \
  X(BitInstructions)                                                                               \
  X(DotProduct)                                                                                    \
  X(DotProductInput4x8Bit)                                                                         \
  X(DotProductInput4x8BitPacked)                                                                   \
  X(ExpectAssumeKHR)                                                                               \
  X(FPFastMathModeINTEL)                                                                           \
  X(Float16)                                                                                       \
  X(Float16Buffer)                                                                                 \
  X(Float64)                                                                                       \
  X(GenericPointer)                                                                                \
  X(GroupNonUniform)                                                                               \
  X(GroupNonUniformArithmetic)                                                                     \
  X(GroupNonUniformBallot)                                                                         \
  X(GroupNonUniformClustered)                                                                      \
  X(GroupNonUniformRotateKHR)                                                                      \
  X(GroupNonUniformShuffle)                                                                        \
  X(GroupNonUniformShuffleRelative)                                                                \
  X(GroupNonUniformVote)                                                                           \
  X(GroupUniformArithmeticKHR)                                                                     \
  X(Groups)                                                                                        \
  X(Image1D)                                                                                       \
  X(ImageBasic)                                                                                    \
  X(ImageBuffer)                                                                                   \
  X(ImageReadWrite)                                                                                \
  X(Int16)                                                                                         \
  X(Int64)                                                                                         \
  X(Int64Atomics)                                                                                  \
  X(Int8)                                                                                          \
  X(Kernel)                                                                                        \
  X(Linkage)                                                                                       \
  X(LiteralSampler)                                                                                \
  X(MemoryAccessAliasingINTEL)                                                                     \
  X(OptNoneINTEL)                                                                                  \
  X(Sampled1D)                                                                                     \
  X(SampledBuffer)                                                                                 \
  X(SubgroupBufferBlockIOINTEL)                                                                    \
  X(SubgroupDispatch)                                                                              \
  X(SubgroupImageBlockIOINTEL)                                                                     \
  X(SubgroupShuffleINTEL)                                                                          \
  X(UniformDecoration)                                                                             \
  X(Vector16)

#endif
