# weir_add_kernels(<target> SOURCES <file>... [CPUS <cpu>...] [OPTIONS <option of weircc>...])
#
# Compiles each source to an object of the target and to a header, NAME.h for NAME.cl, which the
# target and those that link to it can include. A target that does not exist yet is made, as a
# static library. Without CPUS, the code runs on every CPU of the target's architecture.

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

function(weir_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;CPUS;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR
      "Usage: weir_add_kernels(<target> SOURCES <file>... [CPUS <cpu>...] [OPTIONS <option>...])")
  endif()
  if(NOT TARGET ${target})
    add_library(${target} STATIC)
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    set_property(TARGET ${target} PROPERTY LINKER_LANGUAGE CXX)
    if(C IN_LIST languages)
      set_property(TARGET ${target} PROPERTY LINKER_LANGUAGE C)
    endif()
  endif()
  # CMake runs a command only for the targets of the folder that adds it.
  get_property(home TARGET ${target} PROPERTY BINARY_DIR)
  if(NOT home STREQUAL CMAKE_CURRENT_BINARY_DIR)
    message(FATAL_ERROR "weir_add_kernels must be called in the folder that makes ${target}")
  endif()

  string(TOLOWER "${CMAKE_SYSTEM_PROCESSOR}" architecture)
  if(NOT arg_CPUS AND architecture MATCHES "^(aarch64|arm64)$")
    set(arg_CPUS generic)
  elseif(NOT arg_CPUS)
    set(arg_CPUS x86-64 x86-64-v3 x86-64-v4)
  endif()
  list(JOIN arg_CPUS "," cpus)

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.weir")
  file(MAKE_DIRECTORY "${folder}")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source STEM LAST_ONLY name)
    set(stem "${folder}/${name}")
    get_property(known TARGET ${target} PROPERTY SOURCES)
    if("${stem}.o" IN_LIST known)
      message(FATAL_ERROR "Two kernel files of ${target} would both give ${name}.h")
    endif()
    add_custom_command(OUTPUT "${stem}.o" "${stem}.h"
      COMMAND Weir::weircc "${source}" "--target=${architecture}" "--cpu=${cpus}" ${arg_OPTIONS}
        -o "${stem}.o" "--header=${stem}.h" -MD -MF "${stem}.d"
      DEPENDS "${source}" Weir::weircc
      DEPFILE "${stem}.d"
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
      COMMENT "Compiling the kernels of ${name}"
      COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE "${stem}.o" "${stem}.h")
  endforeach()

  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  # target_link_libraries would fix which of its two signatures the project must use.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Weir::kernels)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Weir::kernels)
endfunction()

cmake_policy(POP)
