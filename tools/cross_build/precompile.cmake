# Included in the dependencies' builds. Most of their time goes on reading the same headers, so precompile those.
function(hlsl2x_precompile)
  set(standard <algorithm> <functional> <map> <memory> <set> <sstream> <string> <unordered_map> <unordered_set> <vector>)
  set(support ${standard} <llvm/ADT/APInt.h> <llvm/ADT/DenseMap.h> <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h>
              <llvm/ADT/StringMap.h> <llvm/Support/Error.h> <llvm/Support/raw_ostream.h>)
  set(core ${support} <llvm/IR/Dominators.h> <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>
           <llvm/IR/PassManager.h> <llvm/Support/CommandLine.h>)
  set(analysis ${core} <llvm/Analysis/AliasAnalysis.h> <llvm/Analysis/LoopInfo.h> <llvm/Analysis/TargetLibraryInfo.h>)
  set(validator ${standard} <source/val/validation_state.h>)
  set(optimiser ${standard} <source/opt/ir_context.h> <source/opt/pass.h>)
  set(rows LLVMSupport support LLVMCore core LLVMAnalysis analysis LLVMTransformUtils analysis
           SPIRV-Tools-static validator SPIRV-Tools-opt optimiser
           SPIRV-Tools-reduce optimiser SPIRV-Tools-lint optimiser)
  while(rows)
    list(POP_FRONT rows target headers)
    if(TARGET ${target})
      list(TRANSFORM ${headers} REPLACE "<(.*)>" "$<$<COMPILE_LANGUAGE:CXX>:<\\1$<ANGLE-R>>" OUTPUT_VARIABLE for_cxx)
      target_precompile_headers(${target} PRIVATE ${for_cxx})
    endif()
  endwhile()
endfunction()

if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  cmake_language(DEFER CALL hlsl2x_precompile)
endif()
