#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>

#include "hlsl2x/reflection.h"
#include "ir/builder.h"
#include "lower/context.h"

namespace hlsl2x::wgsl {

/// Each element is a binding of its own, and no device has more of one kind than this.
inline constexpr uint32_t kLongestResourceArray = 256;

inline constexpr uint32_t kUsualWorkgroupBytes = 16384;

/// Where arrangeTextureOperands puts the layer. No operation has a second offset by then.
inline constexpr ir::Tex kLayer = ir::Tex::Offset1;

/// Beside ir::BarrierMemory: WGSL has one barrier for buffers, and another for textures.
inline constexpr unsigned kTextureMemory = 0x80;

/// What the shader does with a resource.
struct ResourceUse {
  bool read = false;  ///< Other than by an atomic operation.
  bool written = false;
  std::string format;       ///< Of a storage texture.
  bool filtered = false;    ///< A texture that a filtering sampler reads.
  bool unfiltered = false;  ///< A sampler that must not filter.

  /// Of a storage texture. One of which only the size is asked is write-only, which needs no extension, where it may
  /// be.
  bool isReadOnly(Stage stage) const { return !written && (read || stage == Stage::Vertex); }
};

/// What the passes find out for each other and for the printer.
struct Program {
  explicit Program(lower::Context& lowered)
      : context(lowered), module(lowered.module), entry(*lowered.module.entryPoints.front()) {}

  /// Stops the compile with "WGSL has no ...".
  [[noreturn]] void refuse(SourceRange range, const llvm::Twine& what) const;
  void checkStage() const;

  /// Whether a setting's name is that of the resource, or of the array that it was an element of.
  static bool isNamed(const ir::Variable& resource, llvm::StringRef name);
  /// A static that holds a built-in input, for any function to read.
  ir::Variable* mirrorOf(llvm::StringRef builtin);
  /// As WebGPU counts groupshared memory.
  uint64_t workgroupBytes() const;
  /// Whether a place is, or holds, an `atomic`.
  bool isAtomic(const ir::Expr& place) const;

  lower::Context& context;
  ir::Module& module;
  ir::EntryPoint& entry;

  llvm::DenseMap<const ir::Variable*, ResourceUse> uses;
  llvm::MapVector<ir::Variable*, ir::Variable*> counters;  ///< By their buffers.
  bool hasEffects = false;                                 ///< It writes to a resource.

  /// The variables and fields whose scalars are atomic, or whose structs have such fields.
  llvm::DenseSet<const ir::Variable*> atomicVariables;
  llvm::DenseSet<const ir::Field*> atomicFields;
  llvm::DenseSet<const ir::Struct*> builtInStructs;  ///< What atomicCompareExchangeWeak returns, which is not declared.

  std::map<llvm::StringRef, ir::Variable*> mirrors;  ///< By the names of their built-ins.
  ir::Variable* agreed = nullptr;                    ///< Is read by workgroupUniformLoad.
  /// What stands before the entry point's parameters and the fields of its result.
  llvm::DenseMap<const void*, std::string> attributes;

  std::array<uint32_t, 3> workgroupSize = entry.threadGroupSize;  ///< As declared.
  uint32_t subgroupSize = 0;

  std::set<llvm::StringRef> extensions;  ///< To enable.
  std::set<llvm::StringRef> features;    ///< Of the device, besides those that the extensions need.
  std::vector<ReflectedBindGroupLayout> layouts;
};

}  // namespace hlsl2x::wgsl
