#pragma once

#include <string>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSet.h>

#include "ir/builder.h"
#include "target/glsl/built_ins.h"
#include "target/glsl/dialect.h"
#include "target/glsl/usage.h"
#include "target/source_printer.h"

namespace hlsl2x::glsl {

using target::Precedence;

// glslang's limits, which the reference compiler thereby sets for the language.
inline constexpr uint32_t kHighestSet = 62, kHighestBinding = 65534, kHighestLocation = 4094, kHighestConstantId = 2046;
inline constexpr uint32_t kMostDistances = 8, kMostMeshOutputs = 256;

/// What the passes decided that the tree does not say.
struct PrinterOptions {
  ir::LayoutRule pointerRule = ir::LayoutRule::Std430;
  bool demote = false;  ///< A Discard is `demote`.
};

Feature stageFeature(Stage stage);
/// Whether the variable is a cbuffer or tbuffer whose members are named without it.
bool isNamelessBlock(const ir::Variable& variable);
/// Whether the variable is a varying that another stage writes or reads, and not a built-in.
bool isBetweenStages(const ir::Variable& variable, Stage stage);

/// Prints one entry point of a lowered module, with all that it reaches.
class Printer final : public target::SourcePrinter {
 public:
  Printer(lower::Context& lowered, const Dialect& dialect, const ir::EntryPoint& entry, const PrinterOptions& options);

  std::string print();

 private:
  using Qualifiers = llvm::SmallVector<std::string, 6>;
  static constexpr llvm::StringLiteral kCounterView = "counter";

  // printer.cpp: the shader's outline, its functions and its plain variables.
  void writeHeader();
  void writeExtension(llvm::StringRef name);
  void writeGlobal(const ir::Variable& variable);
  void writeSpecConstant(const ir::Variable& variable);
  void writeFunction(const ir::Function& function);
  void writeSignature(const ir::Function& function);
  void writeParameter(const ir::Variable& parameter);
  void writePrecise();
  void writeLocal(const ir::Variable& variable) override;
  void writeStatement(const ir::Stmt& stmt) override;
  void writeHint(const ir::Stmt& stmt) override;
  void writeLineDirective(unsigned line, llvm::StringRef file) override;
  /// `layout(a, b) `, or nothing.
  void writeLayout(const Qualifiers& qualifiers);
  bool isConstant(const ir::Expr& expr) const;
  /// `base_suffix`, or the nearest to it that nothing else in the shader has.
  llvm::StringRef uniqueName(llvm::StringRef base, llvm::StringRef suffix);
  void require(Feature feature) { requirements_.add(feature, where_); }
  void refuse(llvm::StringRef what);
  /// Refuses a number that is above what GLSL compilers take.
  void limit(llvm::StringRef what, uint64_t number, uint64_t highest);
  void moveTo(SourceRange range) { where_ = range.begin ? range : where_; }

  // print_types.cpp
  void writeType(const ir::Type* type) override;
  void writeNumericType(const ir::Type* type);
  void writeDeclarator(const ir::Type* type, llvm::StringRef name);
  /// `mediump `, in ESSL, before a declaration of min precision.
  void writePrecision(bool minPrecision, const ir::Type* type);
  void writeArraySizes(const ir::Type* type);
  /// Dialects without arrays of arrays get arrays of structs that each hold an array, which has the same layout.
  bool wrapsElements(const ir::Type* type) const;
  const ir::Type* declarable(const ir::Type* type);
  void requireScalar(ir::ScalarKind kind);
  void noteStruct(const ir::Struct& record);
  llvm::StringRef pointerName(const ir::Type* pointer);
  void writeTypeDefinitions();
  void writeStruct(const ir::Struct& record);
  void writeFields(const ir::Struct& record, bool inBlock);
  void writePointerBlock(const ir::Type* pointer, llvm::StringRef name);
  /// `row_major` if the type has matrices whose HLSL columns are contiguous.
  static void addMatrixOrder(Qualifiers& qualifiers, const ir::Type* type, bool rowMajor);
  std::string ruleName(ir::LayoutRule rule);

  // print_expressions.cpp
  void writeExpr(const ir::Expr& expr, Precedence place) override;
  void writeLiteral(const ir::Expr& literal, Precedence place);
  void writeZero(const ir::Type* type);
  void writeConstructor(const ir::Expr& expr, Precedence place);
  void writeOperator(const ir::Expr& expr, Precedence place);
  void writeShift(const ir::Expr& expr, Precedence place);
  void writeAssignment(const ir::Expr& expr, Precedence place);
  void writeAccess(const ir::Expr& expr, Precedence place);
  void writeSubscript(const ir::Expr& index);
  void writeIntrinsic(const ir::Expr& use, Precedence place);
  void writeSpelling(const ir::Expr& use, Precedence place);
  void writeAtomic(const ir::Expr& use);
  void writeBarrier(const ir::Expr& use, bool asStatements);
  void requireDerivatives();

  // print_rays.cpp
  ir::Expr* rayFlags(ir::Expr* flags, const ir::Object& query);
  void writeRayCall(const ir::Expr& use);
  /// Gives the suffix of the extension's names.
  llvm::StringRef requireReordering();
  void writeHitObjectCall(const ir::Expr& use);
  /// As signed integers, which GLSL wants for positions in textures.
  ir::Expr* asInt(ir::Expr* value);

  // print_textures.cpp
  void writeTextureOperation(const ir::Expr& use, ir::Variable* sparseTexel = nullptr);
  void writeSample(const ir::Expr& use, ir::Variable* sparseTexel);
  void writeGather(const ir::Expr& use, ir::Variable* sparseTexel);
  void writeTexelAccess(const ir::Expr& use, ir::Variable* sparseTexel);
  void writeTextureQuery(const ir::Expr& use);
  void writeSparseRead(ir::Variable& texel);
  /// Writes `name(texture, arguments...)`, with the texture and sampler of `use`, and without null arguments.
  void writeTextureCall(llvm::StringRef name, const ir::Expr& use, llvm::ArrayRef<ir::Expr*> arguments);
  void writeSampledTexture(const ir::Expr& use);
  void writeTextureType(const ir::Type* texture, llvm::StringRef stem, bool shadow);

  // print_resources.cpp
  void writeResource(const ir::Variable& variable);
  void writeBlockResource(const ir::Variable& variable);
  void countUniformBlocks(const ir::Variable& variable);
  void writeBufferView(const ir::Variable& variable, llvm::StringRef view, const ir::Type* element);
  void writeTextureResource(const ir::Variable& variable);
  void writeImageResource(const ir::Variable& variable);
  void writeResourceName(const ir::Variable& variable, llvm::StringRef view = {});
  void writeMemoryQualifiers(const ir::Variable& variable);
  Qualifiers slotQualifiers(DescriptorSlot slot);
  /// Some resources are declared more than once, with different types. Each `view` has a name of its own.
  llvm::StringRef viewName(const ir::Variable& variable, llvm::StringRef view);
  /// An expression of a resource type, through one of the resource's views.
  void writeHandle(const ir::Expr& handle, llvm::StringRef view = {});
  /// The array that a structured or byte-address buffer holds.
  void writeBufferData(const ir::Expr& buffer, llvm::StringRef view = {});
  static llvm::StringRef wordView(ir::ScalarKind kind);
  llvm::StringRef textureView(const ir::Expr& use);
  std::string imageFormat(const ir::Variable& variable);
  bool splitsReadsFromWrites(const ir::Variable& variable);

  // print_interface.cpp
  void writeStageLayout();
  /// `layout(qualifiers) of;`
  void writeDefaults(const Qualifiers& qualifiers, llvm::StringRef of);
  void writeThreadGroupLayout();
  void writeTessellationLayout();
  void writeGeometryLayout();
  void writePixelLayout();
  void writeInterface(const ir::Variable& variable);
  void writeVarying(const ir::Variable& variable);
  void writeInterpolation(const ir::Variable& variable);
  /// The built-in that an expression is, or is one vertex's or primitive's of.
  std::optional<BuiltIn> builtInAt(const ir::Expr& expr) const;
  void writeBuiltIn(const ir::Expr& expr, const BuiltIn& builtIn);
  bool isIgnoredDepth(const ir::Variable& builtIn) const;
  unsigned rayLocation(const ir::Variable& variable) const;

  // print_inline_spirv.cpp
  void writeSpirvInstruction(const ir::Function& function);
  void writeSpirvComparison(const ir::Expr& use);
  void writeSpirvType(const ir::SpirvTypeDefinition& definition);
  void writeSpirvQualifiers(const ir::InlineSpirv& spirv);
  void writeSpirvRequirements(const ir::InlineSpirv& spirv);
  void writeSpirvExecutionModes();
  std::vector<const ir::InlineSpirv*> functionAttributes() const;
  void writeSpirvWords(llvm::StringRef name, llvm::ArrayRef<uint32_t> words, const ir::InlineSpirv& requirements);
  void writeExecutionMode(llvm::ArrayRef<uint32_t> words, llvm::StringRef meaning = {},
                          const ir::InlineSpirv& requirements = {});

  const Dialect& dialect_;
  const ir::EntryPoint& entry_;
  const PrinterOptions options_;
  const Usage usage_;
  Requirements requirements_;
  ir::Builder builder_;  ///< Regroups operands as GLSL's functions take them.
  SourceRange where_;    ///< Of what is being printed, for errors.

  llvm::SetVector<const ir::Struct*> structs_;  ///< Each after those that it holds.
  llvm::MapVector<const ir::Type*, llvm::StringRef> pointers_;
  llvm::DenseMap<std::pair<const ir::Variable*, llvm::StringRef>, llvm::StringRef> views_;
  llvm::DenseMap<const ir::Type*, const ir::Type*> wrappers_;
  llvm::DenseSet<const ir::Variable*> constants_;
  llvm::SetVector<llvm::StringRef> instructions_;  ///< Declarations of the SPIR-V instructions that we call ourselves.
  llvm::DenseMap<uint64_t, const ir::Variable*> specConstants_;  ///< The first of each id.
  llvm::StringSet<> names_;
  llvm::SetVector<llvm::StringRef> files_;  ///< Where #line can only number them.
  uint64_t uniformBlocks_ = 0;
  bool wroteSpirvRequirements_ = false;
};

}  // namespace hlsl2x::glsl
