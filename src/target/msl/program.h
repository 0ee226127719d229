// What Metal's passes find out and the printer needs, beside the tree.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>

#include "lower/context.h"
#include "lower/finish/gather_globals.h"
#include "target/msl/expressions.h"

namespace hlsl2x::msl {

/// After lowerTextures, the operand of a texture operation that holds the array layer, as a uint.
inline constexpr ir::Tex kLayer = ir::Tex::Offset1;

/// A variable that holds what Metal's resource or ray query does not hold itself.
struct Companion {
  enum class Kind : uint8_t { Counter, Sampler, Sizes, RayFlags };

  Kind kind = Kind::Counter;
  ir::Variable* owner = nullptr;
  ir::Variable* variable = nullptr;  ///< Has the owner's array. The views of a heap share one, as do most sizes.
};

/// A struct of the entry point's inputs or outputs.
struct StageStruct {
  struct Member {
    std::string attributes;
    llvm::StringRef interpolant;  ///< The interpolation of a member that the shader interpolates itself.
    bool isClipDistances = false;
    std::optional<unsigned> copiedClipDistance;  ///< Fragment functions can read clip distances only from copies.
  };

  ir::Struct* record = nullptr;
  ir::Variable* variable = nullptr;  ///< In a mesh function, an array in threadgroup memory.
  std::vector<Member> members;       ///< One for each field.
};

/// A struct of resources; or descriptors, as one table, several in a row or the views of a heap.
struct ArgumentBuffer {
  std::vector<ir::Variable*> members;
  ir::Variable* name = nullptr;      ///< Of the parameter. Null for a table with one view, which is the parameter.
  ir::Variable* typeName = nullptr;  ///< Of the struct.
};

/// A buffer, or an array of them, whose bounds are checked. In MSL it is a struct of the pointer and the size.
struct CheckedBuffer {
  const ir::Variable* sizes = nullptr;
  const ir::Variable* pointer = nullptr;  ///< Names the entry point's parameter, unless an argument buffer holds it.
};

struct TextureUse {
  bool read = false;
  bool written = false;
};

struct Program {
  explicit Program(lower::Context& lowered) : context(lowered), entry(*lowered.module.entryPoints.front()) {}

  /// Notes that a feature needs this version of MSL, and reports it if the options ask for an older one.
  void needVersion(unsigned needed, SourceRange range, const llvm::Twine& feature);
  /// Reports something that Metal does not have, once.
  void refuse(SourceRange range, const llvm::Twine& feature);
  /// Runs checks without reporting anything, and says whether they found nothing to report.
  bool passes(llvm::function_ref<void()> checks);
  bool isIos() const { return context.options.metal.platform == MetalOptions::Platform::Ios; }
  bool hasThreadgroups() const;
  bool isPrecise() const { return context.options.language.strictIeee || !preciseExprs.empty(); }
  bool isPrecise(const ir::Expr& expr) const {
    return context.options.language.strictIeee || preciseExprs.contains(&expr);
  }
  /// Whether the place is declared with another type than its value's: as a packed vector, or bools as uints.
  bool isPacked(const ir::Expr* place) const;
  /// The entry point's parameter that has this attribute, added if there is none.
  ir::Variable* builtin(const llvm::Twine& attribute, llvm::StringRef name, const ir::Type* type);
  /// The struct that has this type, if it is one of the stage's.
  const StageStruct* stageStructOf(const ir::Struct* record) const;
  /// Whether this subscript of a buffer, which may be null, is into one of `checkedBuffers`.
  bool isChecked(const ir::Expr* element) const;
  /// The struct or shared table from which the entry point takes a resource; null if it is a parameter itself.
  const ArgumentBuffer* holderOf(const ir::Variable& resource) const;

  lower::Context& context;
  ir::EntryPoint& entry;
  unsigned version = 21;  ///< The oldest that has all that the shader uses.
  bool hasWordDivision = false;
  ir::Variable* opaqueZero = nullptr;  ///< See avoidCompilerFaults. At program scope it is volatile.

  std::vector<Companion> companions;
  /// The resources that have an index, in the order of the entry point's parameters.
  std::vector<ir::Variable*> bound;
  std::map<uint32_t, ArgumentBuffer> argumentBuffers;  ///< By buffer index.
  std::optional<uint32_t> overflowBuffer;  ///< The index of the one that holds what has no index of its own.
  llvm::DenseSet<const ir::Variable*> packedVariables;  ///< As `Field::packed` is for fields.
  llvm::DenseSet<const ir::Expr*> preciseExprs;
  llvm::DenseMap<const ir::Variable*, TextureUse> textureUses;
  llvm::DenseMap<const ir::Variable*, CheckedBuffer> checkedBuffers;
  /// For a specialisation constant, the function constant that overrides its default.
  llvm::DenseMap<const ir::Variable*, ir::Variable*> functionConstants;

  llvm::MapVector<ir::Variable*, std::string> builtins;  ///< With the attribute of each.
  StageStruct input, output, primitive;
  StageStruct controlPoint;  ///< Has no variable: a member of `input` is an array of it.
  ir::Variable* meshIndices = nullptr;
  /// The operands of SetMeshOutputCounts or DispatchMesh, which take effect when the function ends.
  ir::Variable* meshCounts = nullptr;

  std::vector<ir::Struct*> structs;  ///< Those that are printed, in order.
  lower::GatheredGlobals passedGlobals;

 private:
  std::vector<std::string> reported_;
  std::optional<bool> passesSoFar_;  ///< Set during `passes`.
  bool isNew(const std::string& feature);
};

/// A property of MTLRenderPipelineDescriptor.
struct PipelineSetting {
  std::string property, value;
};
std::array<PipelineSetting, 3> tessellatorSettings(const ir::EntryPoint& hull);

/// Such as "2.4".
std::string versionName(unsigned version);

/// Whether a resource is bound with `[[buffer(n)]]` if it is not an array.
bool isBuffer(const ir::Type* type);
/// A constant or texture buffer: one value, not an array of them.
bool isBlock(const ir::Type* type);
bool isSampler(const ir::Type* type);

/// A function's three tables of indices.
enum Table : uint8_t { kBuffers, kTextures, kSamplers };
inline constexpr std::array<const char*, 3> kTableNames = {"buffer", "texture", "sampler"};
Table tableOf(const ir::Type* type);
/// Metal's depth textures have two dimensions or more, so a 1D one is one row of a 2D one.
inline ir::Dimension dimensionOf(const ir::Object& texture) {
  return texture.depth && texture.dimension == ir::Dimension::Texture1D ? ir::Dimension::Texture2D : texture.dimension;
}
/// An array of handles with its dimensions made one, as Metal has it.
const ir::Type* linearType(ir::Module& module, const ir::Type* array);
/// Whether an array of resources is bound as a buffer of its descriptors.
bool isDescriptorTable(const ir::Type* type);
/// Whether a global is declared at program scope. The rest are declared in the entry point.
bool isProgramConstant(const ir::Variable& variable);

}  // namespace hlsl2x::msl
