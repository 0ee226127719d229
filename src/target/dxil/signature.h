// The inputs and outputs of a stage, as Direct3D lists them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/BinaryFormat/DXContainer.h>

#include "ir/tree.h"
#include "support/diagnostics.h"

namespace hlsl2x::dxil {

using SemanticKind = llvm::dxbc::PSV::SemanticKind;
using InterpolationMode = llvm::dxbc::PSV::InterpolationMode;

inline constexpr unsigned kSignatureRows = 32;
inline constexpr unsigned kRowComponents = 4;
inline constexpr unsigned kStreams = 4;

/// How an element shares registers with others.
enum class Packing : uint8_t {
  Arbitrary,
  System,
  Generated,  ///< Made by the hardware unless an earlier stage writes it, so it comes last in its register.
  TessFactor,
  ClipCull,
  Target,
  Unpacked,  ///< Listed, but in no register.
};

/// A rectangle of the registers through which stages pass values.
struct Element {
  const ir::Variable* variable = nullptr;
  llvm::StringRef name;
  llvm::SmallVector<uint32_t, 4> indices;  ///< The semantic index of each row.
  SemanticKind kind = SemanticKind::Arbitrary;
  llvm::dxbc::D3DSystemValue systemValue = llvm::dxbc::D3DSystemValue::Undefined;
  Packing packing = Packing::Arbitrary;
  InterpolationMode interpolation = InterpolationMode::Undefined;
  ir::ScalarKind scalar = ir::ScalarKind::Float;  ///< A min-precision value has its 16-bit kind.
  bool minPrecision = false;
  uint32_t rows = 1;
  uint32_t columns = 1;
  uint32_t stream = 0;

  int row = -1;  ///< With `column`, set by packing.
  int column = -1;
  uint8_t usedColumns = 0;
  uint8_t indexedColumns = 0;  ///< Those whose row is chosen at run time.

  bool isPlaced() const { return row >= 0; }
  bool isDepth() const {
    return kind == SemanticKind::Depth || kind == SemanticKind::DepthGreaterEqual ||
           kind == SemanticKind::DepthLessEqual;
  }
  uint8_t allColumns() const { return (1U << columns) - 1; }
};

struct Signature {
  std::vector<Element> elements;

  /// One more than the last row in use.
  unsigned rowCount(unsigned stream = 0) const;
  /// One more than the last component in use, counting four to a row.
  unsigned componentCount(unsigned stream = 0) const;
  const Element* find(SemanticKind kind) const;
  /// Whether a pixel shader with these inputs runs once for each sample.
  bool runsPerSample() const;
};

enum class SignatureKind : uint8_t { Input, Output, PatchOrPrimitive };

struct ElementId {
  SignatureKind signature = SignatureKind::Input;
  uint32_t index = 0;
  uint32_t firstRow = 0;  ///< Of a variable that is only a part of its element.
};

struct Signatures {
  std::array<Signature, 3> all;
  /// Values that an operation of their own reads, such as SV_DispatchThreadID, are not here.
  /// An array of SV_Target has an element for each row, of which this is the first. A field in an array of
  /// structs has one element, with the rows of all the structs.
  llvm::DenseMap<const ir::Variable*, ElementId> ids;

  Signature& operator[](SignatureKind kind) { return all[static_cast<unsigned>(kind)]; }
  const Signature& operator[](SignatureKind kind) const { return all[static_cast<unsigned>(kind)]; }
  Element& operator[](ElementId id) { return (*this)[id.signature].elements[id.index]; }
  const Element& operator[](ElementId id) const { return (*this)[id.signature].elements[id.index]; }
};

/// A factor of tessellation is listed as that of a quad.
llvm::dxbc::D3DSystemValue systemValueOf(SemanticKind kind);

/// Whether the variable has an outer array with an element for each vertex or primitive.
bool isArrayed(const ir::Variable& variable);

/// Lists and packs an entry point's interface, and reports what does not fit.
///
/// Needs: wrapEntry, keeping Direct3D's signature.
Signatures buildSignatures(const ir::EntryPoint& entry, const Options& options, Diagnostics& diagnostics);

}  // namespace hlsl2x::dxil
