// Texture operations. GLSL names a function after its optional operands, and takes them in one fixed order.
#include <llvm/ADT/STLExtras.h>

#include "ir/queries.h"
#include "support/platform/stack.h"
#include "target/glsl/printer.h"

namespace hlsl2x::glsl {
namespace {

using ir::Dimension;
using ir::Expr;
using ir::ExprKind;
using ir::Intrinsic;
using ir::Tex;

const ir::Object& textureOf(const Expr& use) { return use.operand(0)->type->object; }

bool isCubeArray(const ir::Object& texture) { return texture.dimension == Dimension::Cube && texture.arrayed; }

bool hasNonUniformIndex(const Expr& handle) {
  HLSL2X_ENSURE_STACK(hasNonUniformIndex(handle));
  return handle.is(ExprKind::Index) &&
         (handle.operand(1)->is(Intrinsic::NonUniformIndex) || hasNonUniformIndex(*handle.operand(0)));
}

bool isMadeOfLiterals(const Expr* expr) {
  HLSL2X_ENSURE_STACK(isMadeOfLiterals(expr));
  return expr->is(ExprKind::Literal) || ((expr->is(ExprKind::Splat) || expr->is(ExprKind::Construct)) &&
                                         llvm::all_of(expr->operands, isMadeOfLiterals));
}

bool isInOffsetRange(const Expr* offset) {
  return offset->is(ExprKind::Literal) ? llvm::isInt<4>(offset->value.asInt())
                                       : llvm::all_of(offset->operands, isInOffsetRange);
}

/// The name of a function's form that also returns the residency.
std::string functionName(std::string plain, bool sparse, bool fromExtension = false) {
  if (!sparse) return fromExtension ? plain + "ARB" : plain;
  plain[0] = llvm::toUpper(plain[0]);
  return "sparse" + plain + "ARB";
}

/// A comparison's reference is the coordinate's last component, and never before the third.
Expr* withReference(ir::Builder& b, Expr* coordinate, Expr* reference) {
  ir::ExprList parts = {coordinate};
  if (coordinate->is(ExprKind::Construct)) parts.assign(coordinate->operands.begin(), coordinate->operands.end());
  if (coordinate->type->isScalar()) parts.push_back(b.f32(0));
  parts.push_back(reference);
  return b.construct(ir::vectorType(ir::ScalarKind::Float, std::max(3, coordinate->type->columns + 1)), parts);
}

}  // namespace

void Printer::writeTextureOperation(const Expr& use, ir::Variable* sparseTexel) {
  switch (use.intrinsic) {
    case Intrinsic::Sample:
    case Intrinsic::SampleExplicit: return writeSample(use, sparseTexel);
    case Intrinsic::Gather: return writeGather(use, sparseTexel);
    case Intrinsic::TexelLoad:
    case Intrinsic::TexelStore: return writeTexelAccess(use, sparseTexel);
    case Intrinsic::CalculateLod:
    case Intrinsic::CalculateLodUnclamped:
      require(Feature::QueryLod);
      requireDerivatives();
      writeTextureCall("textureQueryLod", use, use.operand(Tex::Coordinate));
      out << (use.is(Intrinsic::CalculateLod) ? ".x" : ".y");
      return;
    default: return refuse(std::string("'") + ir::infoOf(use.intrinsic).name + "'");
  }
}

void Printer::writeSample(const Expr& use, ir::Variable* sparseTexel) {
  const ir::Object& texture = textureOf(use);
  Expr* coordinate = use.operand(Tex::Coordinate);
  Expr* reference = use.given(Tex::Compare);
  Expr* level = use.given(Tex::Level);
  Expr* gradientX = use.given(Tex::GradientX);
  Expr* gradientY = use.given(Tex::GradientY);
  Expr* offset = use.given(Tex::Offset);
  Expr* minLod = use.given(Tex::MinLod);
  Expr* bias = use.given(Tex::Bias);
  if (use.is(Intrinsic::Sample)) requireDerivatives();

  if (offset && !isMadeOfLiterals(offset)) return refuse("a sample whose offset is not a constant");
  if (offset && !isInOffsetRange(offset)) return refuse("a sample whose offset is not from -8 to 7");
  if (minLod) require(Feature::LodClamp);

  // Comparisons whose coordinate fills a vec4 have fewer forms.
  if (reference && coordinate->type->columns >= 3) {
    if (level && ir::literalValue(level) == ir::Scalar{0} && !isCubeArray(texture)) {
      level = nullptr;
      gradientX = gradientY = builder_.zero(ir::vectorType(ir::ScalarKind::Float, std::max(2u, texture.axes())));
    }
    const bool hasNoName = isCubeArray(texture) && gradientX;
    if (hasNoName || level || (bias && texture.arrayed)) {
      if (sparseTexel) return refuse("this comparison with a status");
      if (dialect_.allows(Feature::InlineSpirv)) return writeSpirvComparison(use);
      if (hasNoName || minLod) return refuse("this comparison with gradients or a clamp");
      require(Feature::ShadowLod);
    } else if (offset && !gradientX) {
      require(Feature::ShadowArrayOffset);
    }
  }
  if (reference && !isCubeArray(texture))
    coordinate = withReference(builder_, coordinate, std::exchange(reference, nullptr));

  const std::string name = std::string("texture") + (level ? "Lod" : "") + (gradientX ? "Grad" : "") +
                           (offset ? "Offset" : "") + (minLod ? "Clamp" : "");
  writeTextureCall(functionName(name, sparseTexel, minLod), use,
                   {coordinate, reference, level, gradientX, gradientY, offset, minLod,
                    sparseTexel ? builder_.use(sparseTexel) : nullptr, bias});
}

void Printer::writeGather(const Expr& use, ir::Variable* sparseTexel) {
  Expr* offset = use.given(Tex::Offset);
  Expr* component = use.operand(Tex::Component)->value.bits != 0 ? asInt(use.operand(Tex::Component)) : nullptr;
  if (component && use.given(Tex::Compare)) return refuse("a comparing gather of a channel other than red");
  require(Feature::Gather);
  if (offset && !isMadeOfLiterals(offset)) require(Feature::GatherOffsets);
  writeTextureCall(functionName(offset ? "textureGatherOffset" : "textureGather", sparseTexel), use,
                   {use.operand(Tex::Coordinate), use.given(Tex::Compare), offset,
                    sparseTexel ? builder_.use(sparseTexel) : nullptr, component});
}

void Printer::writeTexelAccess(const Expr& use, ir::Variable* sparseTexel) {
  const ir::Object& texture = textureOf(use);
  if (texture.dimension == Dimension::Subpass && !dialect_.isVulkan()) {
    Expr* operands[] = {use.operand(0), texture.multisampled ? asInt(use.operand(Tex::SampleIndex)) : builder_.i32(0)};
    return writePattern("texelFetch($0, ivec2(gl_FragCoord.xy), $1)", operands, use.type, Precedence::Postfix);
  }
  const char* name = use.is(Intrinsic::TexelStore)             ? "imageStore"
                     : texture.dimension == Dimension::Subpass ? "subpassLoad"
                     : texture.writable()                      ? "imageLoad"
                                                               : "texelFetch";
  writeTextureCall(functionName(name, sparseTexel), use,
                   {asInt(use.given(Tex::Coordinate)), asInt(use.given(Tex::Level)), asInt(use.given(Tex::SampleIndex)),
                    sparseTexel ? builder_.use(sparseTexel) : use.given(Tex::Value)});
}

void Printer::writeTextureQuery(const Expr& use) {
  const ir::Object& texture = textureOf(use);
  const bool isImage = texture.writable();
  writeType(use.type);
  out << '(';
  if (use.is(Intrinsic::TextureLevels)) {
    require(Feature::QueryLevels);
    writeTextureCall("textureQueryLevels", use, {});
  } else if (use.is(Intrinsic::TextureSamples)) {
    require(Feature::QuerySamples);
    writeTextureCall(isImage ? "imageSamples" : "textureSamples", use, {});
  } else if (isImage || texture.multisampled || texture.dimension == Dimension::Buffer) {
    if (isImage) require(Feature::ImageSize);
    writeTextureCall(isImage ? "imageSize" : "textureSize", use, {});
  } else {
    writeTextureCall("textureSize", use, use.given(1u) ? asInt(use.operand(1)) : builder_.i32(0));
  }
  out << ')';
}

void Printer::writeSparseRead(ir::Variable& texel) {
  require(Feature::Sparse);
  writeDeclarator(texel.type, texel.name);
  endStatement();
  writeArgument(*texel.initialiser->operand(Tex::Status));
  out << " = uint(sparseTexelsResidentARB(";
  writeTextureOperation(*texel.initialiser, &texel);
  out << "))";
  endStatement();
}

void Printer::writeTextureCall(llvm::StringRef name, const Expr& use, llvm::ArrayRef<Expr*> arguments) {
  out << name << '(';
  writeSampledTexture(use);
  for (const Expr* argument : arguments) {
    if (!argument) continue;
    out << ", ";
    writeArgument(*argument);
  }
  out << ')';
}

void Printer::writeSampledTexture(const Expr& use) {
  const Expr& texture = *use.operand(0);
  const ir::Object& object = texture.type->object;
  const Expr* sampler = ir::takesTexOperands(use.intrinsic) ? use.given(Tex::Sampler) : nullptr;
  if (!sampler) {
    const bool fetchesFromBuffer = object.dimension == Dimension::Buffer && use.is(Intrinsic::TexelLoad);
    if (!object.combined && !object.writable() && object.dimension != Dimension::Subpass && !fetchesFromBuffer)
      require(Feature::Samplerless);
    return writeHandle(texture, textureView(use));
  }
  // The combination is a value of its own, which does not inherit the mark from its parts.
  const bool nonUniform = hasNonUniformIndex(texture) || hasNonUniformIndex(*sampler);
  if (nonUniform) out << "nonuniformEXT(";
  writeTextureType(texture.type, "sampler", use.given(Tex::Compare) != nullptr);
  out << '(';
  writeHandle(texture);
  out << ", ";
  writeHandle(*sampler);
  out << (nonUniform ? "))" : ")");
}

void Printer::writeTextureType(const ir::Type* texture, llvm::StringRef stem, bool shadow) {
  static constexpr const char* kDimensions[] = {"Buffer", "1D", "2D", "3D", "Cube", ""};
  const ir::Object& object = texture->object;
  const ir::ScalarKind kind = ir::texelKind(texture);
  if (shadow && !ir::isFloat(kind)) refuse("a comparison in a texture of integers");
  if (ir::bitWidth(kind) == 64) {
    require(Feature::ImageInt64);
    requireScalar(kind);
    if (!object.writable()) refuse("a read-only texture of 64-bit integers");
  }
  if (object.dimension == Dimension::Buffer) require(Feature::TextureBuffers);
  if (isCubeArray(object)) require(Feature::CubeArrays);
  if (object.multisampled)
    require(object.writable() ? Feature::MultisampleImages
            : object.arrayed  ? Feature::MultisampleArrays
                              : Feature::Multisampling);

  const bool isPlanar = object.dimension == Dimension::Subpass
                            ? !dialect_.isVulkan()
                            : object.dimension == Dimension::Texture1D && dialect_.isEs();
  const Dimension dimension = isPlanar ? Dimension::Texture2D : object.dimension;
  out << (ir::isFloat(kind)    ? ""
          : ir::isSigned(kind) ? "i"
                               : "u")
      << (ir::bitWidth(kind) == 64 ? "64" : "") << stem << kDimensions[static_cast<unsigned>(dimension)]
      << (object.multisampled ? "MS" : "") << (object.arrayed ? "Array" : "") << (shadow ? "Shadow" : "");
}

}  // namespace hlsl2x::glsl
