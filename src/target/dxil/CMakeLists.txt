hlsl2x_llvm_archives(llvm ScalarOpts TransformUtils Analysis ProfileData MC Core Remarks BitstreamReader BinaryFormat
                     TargetParser Support Demangle)
# LLVM's analyses refer to its readers of compressed profiles.
find_library(ZLIB_ARCHIVE NAMES libz.a z REQUIRED)
find_library(ZSTD_ARCHIVE NAMES libzstd.a zstd REQUIRED)
hlsl2x_layer(dxil USES lower FOLDERS emit LIBRARIES ${llvm} ${ZLIB_ARCHIVE} ${ZSTD_ARCHIVE})
