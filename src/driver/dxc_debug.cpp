#include "driver/dxc_debug.h"

#include <utility>

#include "driver/setting_value.h"

namespace hlsl2x::driver {

void DxcDebugFlags::addCategory(llvm::StringRef flag, llvm::StringRef category, DebugOptions& options) {
  SettingValue{flag, category, "file|source|line|tool|rich|rich-with-source|vulkan|vulkan-with-source"}.index();
  if (!std::exchange(hasCategories, true))
    options.fileNames = options.sourceText = options.lines = options.commandLine = false;
  if (category.equals_insensitive("tool")) {
    options.commandLine = true;
    return;
  }
  options.fileNames = true;
  if (category.equals_insensitive("file")) return;
  const bool isVulkan = category.starts_with_insensitive("vulkan");
  const bool hasVariables = isVulkan || category.starts_with_insensitive("rich");
  options.sourceText = !hasVariables || category.ends_with_insensitive("-with-source");
  options.lines |= !category.equals_insensitive("source");
  if (!hasVariables) return;
  options.openClSet = !isVulkan && (options.openClSet || options.variables != true);
  options.variables = true;
}

void DxcDebugFlags::settle(Options& options) const {
  DebugOptions& debug = options.debug;
  const bool isFull = options.debugInfo || hasCategories;
  if (embed && !isFull) usageError("-Qembed_debug needs -Zi");
  if (sourceOnly && isFull) usageError("-Zi and -Zs contradict each other");
  if (sourceOnly && debug.sourceInModule == true) usageError("-Qsource_in_debug_module and -Zs contradict each other");
  if (debug.hashSource && debug.namePdb) usageError("-Zss and -Zsb contradict each other");
  if (debug.hashSource && !isFull && !sourceOnly) usageError("-Zss needs -Zi or -Zs");
  if (debug.pdbInPrivate && stripPrivate) usageError("-Qpdb_in_private and -Qstrip_priv contradict each other");
  options.debugInfo = isFull;
  if (!isDirect3D(options.target)) return;

  if (hasCategories) debug.fileNames = debug.sourceText = debug.lines = true;
  options.debugInfo |= sourceOnly;
  if (sourceOnly) debug.lines = false;
  if (embed || strip) debug.embed = !strip;
}

}  // namespace hlsl2x::driver
