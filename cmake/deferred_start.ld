/* Takes these libraries' static initialisers out of the program's start. See src/support/deferred_start.h. */
SECTIONS {
  .deferred_start : {
    hlsl2xLlvmStart = .;
    KEEP(*libLLVMAnalysis.a:*(.init_array))
    KEEP(*libLLVMCore.a:*(.init_array))
    KEEP(*libLLVMProfileData.a:*(.init_array))
    KEEP(*libLLVMRemarks.a:*(.init_array))
    KEEP(*libLLVMScalarOpts.a:*(.init_array))
    KEEP(*libLLVMTransformUtils.a:*(.init_array))
    hlsl2xKhronosStart = .;
    KEEP(*libSPIRV*.a:*(.init_array))
    KEEP(*libMachineIndependent.a:*(.init_array))
    hlsl2xDeferredEnd = .;
  }
} INSERT BEFORE .init_array;
