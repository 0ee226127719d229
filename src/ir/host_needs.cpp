#include "ir/host_needs.h"

#include <algorithm>
#include <memory>

#include "ir/module.h"

namespace hlsl2x::ir {

void recordHostNeeds(Module& module) {
  auto needs = std::make_shared<HostNeeds>();
  module.hostNeeds = needs.get();
  module.retain(std::move(needs));
}

void needExtension(const Module& module, llvm::StringRef name) {
  if (module.hostNeeds) module.hostNeeds->extensions.emplace(name);
}

void needFeature(const Module& module, llvm::StringRef name, llvm::StringRef value) {
  if (module.hostNeeds) module.hostNeeds->features.emplace(name, value);
}

void needLimit(const Module& module, llvm::StringRef name, uint32_t least) {
  if (module.hostNeeds == nullptr) return;
  uint32_t& limit = module.hostNeeds->limits[name.str()];
  limit = std::max(limit, least);
}

void needState(const Module& module, llvm::StringRef name, llvm::StringRef value) {
  if (module.hostNeeds) module.hostNeeds->state.emplace(name, value);
}

void needImageFormat(const Module& module, const Variable& texture, llvm::StringRef format) {
  if (module.hostNeeds) module.hostNeeds->imageFormats[texture.binding] = format;
}

}  // namespace hlsl2x::ir
