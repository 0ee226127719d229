#pragma once

#include <optional>
#include <vector>

#include "link/semantics.h"
#include "support/diagnostics.h"

namespace hlsl2x::link {

/// A part of a parameter that has a semantic of its own: a scalar, vector or matrix, or an array of them.
struct Element {
  std::vector<uint32_t> path;  ///< From the port's type down: see `ir::partType`.
  const ir::Type* type = nullptr;
  llvm::StringRef name;  ///< Of its field or parameter; empty for a result.
  SourceRange range;
  const ir::Annotations* annotations = &ir::kNoAnnotations;
  Semantic semantic;                             ///< Its name is empty if the source gives none.
  const SystemValueInfo* systemValue = nullptr;  ///< What it means here, on this target.
  ir::Interpolation interpolation;
  bool rowMajor = false;
  bool minPrecision = false;  ///< Known only after extractEntry.
  /// Its vk::location, or that of the struct that it starts.
  std::optional<uint32_t> location;
  bool followsLocation = false;  ///< It is a later part of a struct that has a vk::location.

  bool is(ir::SystemValue value) const { return systemValue && systemValue->value == value; }
  /// How many semantic indices it takes.
  uint32_t rows() const;
};

/// A parameter or result that carries semantics, in one direction.
struct Port {
  const ir::Function* function = nullptr;
  ir::Variable* parameter = nullptr;  ///< Null for the result, or for a clip plane's distance.
  SignaturePoint point = SignaturePoint::VertexIn;
  const ir::Type* type = nullptr;  ///< Of one vertex, primitive or control point.
  uint32_t count = 0;              ///< How many of those the stage holds; 0 if it is no array.
  uint32_t stream = 0;
  const ir::Expr* clipPlane = nullptr;
  std::vector<Element> elements;
};

/// The ports of an entry point and its patch constant function, as their signatures order them: each function's
/// result, then its parameters, and last the distances from any clip planes. A mesh shader's indices and payload, and a
/// ray shader's parameters, are not ports.
///
/// Needs: parameters that checkParameters accepts.
std::vector<Port> signatureOf(const ir::EntryPoint& entry, const Options& options, Diagnostics& diagnostics);

/// Whether the application supplies the parameter if its function is the entry point.
bool isUniformParameter(const ir::Variable* parameter);

/// A path without its steps into arrays, which one field has in all the structs of an array.
std::vector<uint32_t> fieldsOnPath(const ir::Type* type, llvm::ArrayRef<uint32_t> path);

/// The length of an array or patch.
uint32_t lengthOf(const ir::Type* type);
/// 0 for what is no primitive of a geometry or mesh shader.
uint32_t verticesOf(ir::Primitive primitive);
/// Whether the parameter holds a geometry shader's input primitive.
bool isInputPrimitive(ir::ParameterRole role);
bool hasThreadGroup(Stage stage);

}  // namespace hlsl2x::link
