hlsl2x_llvm_archives(llvm TransformUtils Analysis ProfileData MC Core Remarks BitstreamReader BinaryFormat TargetParser
                     Support Demangle)
# LLVM's analyses refer to its readers of compressed profiles.
if(LINUX AND LLVM_ENABLE_ZLIB)
  find_library(ZLIB_ARCHIVE NAMES libz.a z REQUIRED)
endif()
if(LINUX AND LLVM_ENABLE_ZSTD)
  find_library(ZSTD_ARCHIVE NAMES libzstd.a zstd REQUIRED)
endif()
hlsl2x_layer(dxil USES target FOLDERS emit LIBRARIES ${llvm} ${ZLIB_ARCHIVE} ${ZSTD_ARCHIVE})
