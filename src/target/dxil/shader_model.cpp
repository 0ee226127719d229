#include <algorithm>

#include "link/semantics.h"
#include "target/dxil/program.h"

namespace hlsl2x::dxil {

namespace {

unsigned firstShaderModel(const ir::EntryPoint& entry) {
  unsigned model = kShaderModel6_0;
  const auto need = [&](unsigned first, bool when = true) { model = std::max(model, when ? first : model); };
  need(kShaderModel6_5, entry.stage == Stage::Mesh || entry.stage == Stage::Amplification);
  need(kShaderModel6_6, entry.waveSizeMin != 0);
  need(kShaderModel6_7, entry.waveOpsIncludeHelperLanes);
  need(kShaderModel6_8, entry.waveSizeMax != 0);
  for (const ir::Variable* variable : entry.interface) {
    need(kShaderModel6_7, variable->type->isStruct() && variable->type->record->annotations->qualifiedPayload);
    if (const link::SystemValueInfo* info =
            variable->varying ? link::findSystemValue(variable->varying->semantic) : nullptr)
      need(info->shaderModel);
  }
  return model;
}

}  // namespace

bool formsLibrary(const ir::Module& module, const Options& options) {
  return options.stage == Stage::Library || !hasOwnProfile(module.entryPoints.front()->stage);
}

unsigned firstShaderModel(const ir::Module& module, const Options& options) {
  unsigned model = formsLibrary(module, options) ? kShaderModel6_3 : kShaderModel6_0;
  const auto need = [&](unsigned first, bool when = true) { model = std::max(model, when ? first : model); };
  need(kShaderModel6_2, options.language.enable16BitTypes || !options.dxil.denormals.empty());
  for (const ir::EntryPoint* entry : module.entryPoints) need(firstShaderModel(*entry));
  for (const ir::Variable* resource : module.resources)
    need(kShaderModel6_6, resource->binding->role == ir::ResourceRole::Heap);
  return model;
}

}  // namespace hlsl2x::dxil
