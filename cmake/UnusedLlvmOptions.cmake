# Most of LLVM's start makes the command-line options of passes that we never run. This gives `unused_options`, the
# lines of deferred_start.ld.in that leave out those files' initialisers. Their variables go too, so if any code comes
# to read one, the link fails with "refers to a discarded section". Then take that file off these lists.
set(unused_in_Analysis AliasAnalysis AliasSetTracker AssumptionCache BasicAliasAnalysis BlockFrequencyInfo
    BlockFrequencyInfoImpl BranchProbabilityInfo CFG CFGPrinter GlobalsModRef Loads LoopAccessAnalysis LoopInfo
    MemoryDependenceAnalysis MemoryProfileInfo PHITransAddr ProfileSummaryInfo ScalarEvolution ScopedNoAliasAA
    TargetTransformInfo TypeBasedAliasAnalysis VectorUtils)
set(unused_in_Core BuiltinGCs DebugInfoMetadata Dominators Instruction PrintPasses ProfDataUtils)
set(unused_in_ProfileData ProfileSummaryBuilder SampleProf SampleProfReader)
set(unused_in_Remarks RemarkStreamer)
set(unused_in_TransformUtils BasicBlockUtils LCSSA Local ScalarEvolutionExpander SimplifyCFG)

set(unused_options "")
# The lists are for Debian's build. Another compiler, or assertions, can leave other references to the variables.
if(LLVM_LIBRARY_DIR MATCHES "/usr/lib/llvm-22/")
  foreach(library Analysis Core ProfileData Remarks TransformUtils)
    foreach(file IN LISTS unused_in_${library})
      string(APPEND unused_options
             "  /DISCARD/ : { *libLLVM${library}.a:${file}.cpp.o(.init_array .text.startup .bss .bss.*) }\n")
    endforeach()
  endforeach()
endif()
