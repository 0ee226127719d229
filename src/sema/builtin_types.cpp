// The meaning of the type names that HLSL declares itself.
#include "sema/conversions.h"
#include "sema/declarations.h"
#include "sema/lookup.h"
#include "sema/ray_tracing.h"
#include "sema/templates.h"
#include "sema/types.h"
#include "syntax/parse.h"

namespace hlsl2x::sema {
namespace {

using ir::Access;
using ir::Dimension;
using ir::ObjectKind;
using ir::ScalarKind;
using syntax::Builtin;

HLSL2X_ERROR(Needs16BitTypes, "needs-16-bit-types", "'{0}' needs -enable-16bit-types");
HLSL2X_ERROR(NeedsHlsl2018, "language-version", "'{0}' needs HLSL 2018 or later");
HLSL2X_ERROR(WrongArguments, "template-arguments", "'{0}' takes {1}");
HLSL2X_ERROR(BadComponent, "component-type", "the components of a {0} must be scalars, not '{1}'");
HLSL2X_ERROR(BadSize, "component-count", "the size of a {0} must be from 1 to {1}, not {2}");
HLSL2X_ERROR(LongVectorNeedsModel, "component-count", "a vector of {0} components needs shader model 6.9 or later");
HLSL2X_ERROR(MisplacedLongVector, "long-vector", "{0} cannot hold a vector of more than four components");
HLSL2X_ERROR(BadTexel, "resource-element", "the elements of '{0}' must be scalars or vectors, not '{1}'");
HLSL2X_ERROR(TexelTooLarge, "resource-element",
             "the elements of '{0}' must fit in four 32-bit values, and '{1}' does not");
HLSL2X_ERROR(ElementNotStruct, "resource-element", "'{0}' must hold a struct, not '{1}'");
HLSL2X_ERROR(ElementNotData, "resource-element", "'{0}' cannot hold '{1}', which is not plain data");
HLSL2X_ERROR(BadPatchSize, "patch-size", "a patch must have from 1 to 32 control points, not {0}");
HLSL2X_ERROR(VulkanOnlyType, "vulkan-only", "'{0}' does not exist in Direct3D");
HLSL2X_ERROR(WorkGraphType, "work-graphs", "'{0}' belongs to work graphs, which are not supported");
HLSL2X_ERROR(GlobalOnlyType, "ignored-type", "'{0}' is not a type that shader code can use");

constexpr int64_t kAllowMicromaps = 1;

struct ObjectRow {
  Builtin builtin;
  ir::Object object;
};

constexpr ir::Object texture(Dimension dimension, Access access, bool arrayed = false, bool multisampled = false) {
  return {.dimension = dimension, .access = access, .arrayed = arrayed, .multisampled = multisampled};
}
constexpr ir::Object sampled(Dimension dimension, bool arrayed = false, bool multisampled = false) {
  return {.dimension = dimension, .arrayed = arrayed, .multisampled = multisampled, .combined = true};
}
constexpr ir::Object object(ObjectKind kind, Access access = Access::Read) { return {.kind = kind, .access = access}; }

constexpr ObjectRow kObjects[] = {
    {Builtin::Sampler, object(ObjectKind::Sampler)},
    {Builtin::SamplerState, object(ObjectKind::Sampler)},
    {Builtin::SamplerComparisonState, object(ObjectKind::ComparisonSampler)},
    {Builtin::Buffer, texture(Dimension::Buffer, Access::Read)},
    {Builtin::Texture1D, texture(Dimension::Texture1D, Access::Read)},
    {Builtin::Texture1DArray, texture(Dimension::Texture1D, Access::Read, true)},
    {Builtin::Texture2D, texture(Dimension::Texture2D, Access::Read)},
    {Builtin::Texture2DArray, texture(Dimension::Texture2D, Access::Read, true)},
    {Builtin::Texture2DMS, texture(Dimension::Texture2D, Access::Read, false, true)},
    {Builtin::Texture2DMSArray, texture(Dimension::Texture2D, Access::Read, true, true)},
    {Builtin::Texture3D, texture(Dimension::Texture3D, Access::Read)},
    {Builtin::TextureCube, texture(Dimension::Cube, Access::Read)},
    {Builtin::TextureCubeArray, texture(Dimension::Cube, Access::Read, true)},
    {Builtin::RWBuffer, texture(Dimension::Buffer, Access::ReadWrite)},
    {Builtin::RWTexture1D, texture(Dimension::Texture1D, Access::ReadWrite)},
    {Builtin::RWTexture1DArray, texture(Dimension::Texture1D, Access::ReadWrite, true)},
    {Builtin::RWTexture2D, texture(Dimension::Texture2D, Access::ReadWrite)},
    {Builtin::RWTexture2DArray, texture(Dimension::Texture2D, Access::ReadWrite, true)},
    {Builtin::RWTexture2DMS, texture(Dimension::Texture2D, Access::ReadWrite, false, true)},
    {Builtin::RWTexture2DMSArray, texture(Dimension::Texture2D, Access::ReadWrite, true, true)},
    {Builtin::RWTexture3D, texture(Dimension::Texture3D, Access::ReadWrite)},
    {Builtin::RasterizerOrderedBuffer, texture(Dimension::Buffer, Access::RasterizerOrdered)},
    {Builtin::RasterizerOrderedTexture1D, texture(Dimension::Texture1D, Access::RasterizerOrdered)},
    {Builtin::RasterizerOrderedTexture1DArray, texture(Dimension::Texture1D, Access::RasterizerOrdered, true)},
    {Builtin::RasterizerOrderedTexture2D, texture(Dimension::Texture2D, Access::RasterizerOrdered)},
    {Builtin::RasterizerOrderedTexture2DArray, texture(Dimension::Texture2D, Access::RasterizerOrdered, true)},
    {Builtin::RasterizerOrderedTexture3D, texture(Dimension::Texture3D, Access::RasterizerOrdered)},
    {Builtin::FeedbackTexture2D, texture(Dimension::Texture2D, Access::Feedback)},
    {Builtin::FeedbackTexture2DArray, texture(Dimension::Texture2D, Access::Feedback, true)},
    {Builtin::ByteAddressBuffer, object(ObjectKind::ByteAddressBuffer)},
    {Builtin::RWByteAddressBuffer, object(ObjectKind::ByteAddressBuffer, Access::ReadWrite)},
    {Builtin::RasterizerOrderedByteAddressBuffer, object(ObjectKind::ByteAddressBuffer, Access::RasterizerOrdered)},
    {Builtin::StructuredBuffer, object(ObjectKind::StructuredBuffer)},
    {Builtin::RWStructuredBuffer, object(ObjectKind::StructuredBuffer, Access::ReadWrite)},
    {Builtin::RasterizerOrderedStructuredBuffer, object(ObjectKind::StructuredBuffer, Access::RasterizerOrdered)},
    {Builtin::AppendStructuredBuffer, object(ObjectKind::StructuredBuffer, Access::Append)},
    {Builtin::ConsumeStructuredBuffer, object(ObjectKind::StructuredBuffer, Access::Consume)},
    {Builtin::ConstantBuffer, object(ObjectKind::ConstantBuffer)},
    {Builtin::TextureBuffer, object(ObjectKind::TextureBuffer)},
    {Builtin::PointStream, object(ObjectKind::PointStream)},
    {Builtin::LineStream, object(ObjectKind::LineStream)},
    {Builtin::TriangleStream, object(ObjectKind::TriangleStream)},
    {Builtin::InputPatch, object(ObjectKind::InputPatch)},
    {Builtin::OutputPatch, object(ObjectKind::OutputPatch)},
    {Builtin::RaytracingAccelerationStructure, object(ObjectKind::AccelerationStructure)},
    {Builtin::RayQuery, object(ObjectKind::RayQuery)},
    {Builtin::SubpassInput, texture(Dimension::Subpass, Access::Read)},
    {Builtin::SubpassInputMS, texture(Dimension::Subpass, Access::Read, false, true)},
    {Builtin::BufferPointer, object(ObjectKind::BufferPointer)},
    {Builtin::SampledTexture1D, sampled(Dimension::Texture1D)},
    {Builtin::SampledTexture1DArray, sampled(Dimension::Texture1D, true)},
    {Builtin::SampledTexture2D, sampled(Dimension::Texture2D)},
    {Builtin::SampledTexture2DArray, sampled(Dimension::Texture2D, true)},
    {Builtin::SampledTexture2DMS, sampled(Dimension::Texture2D, false, true)},
    {Builtin::SampledTexture2DMSArray, sampled(Dimension::Texture2D, true, true)},
    {Builtin::SampledTexture3D, sampled(Dimension::Texture3D)},
    {Builtin::SampledTextureCube, sampled(Dimension::Cube)},
    {Builtin::SampledTextureCubeArray, sampled(Dimension::Cube, true)},
};

const ir::Object* objectOf(Builtin builtin) {
  const auto* row = llvm::find_if(kObjects, [&](const ObjectRow& each) { return each.builtin == builtin; });
  return row == std::end(kObjects) ? nullptr : &row->object;
}

ScalarKind scalarKindOf(const Context& cx, Builtin builtin) {
  switch (builtin) {
    case Builtin::Bool: return ScalarKind::Bool;
    case Builtin::Int:
    case Builtin::Int32: return ScalarKind::Int;
    case Builtin::Half:
    case Builtin::Float16: return cx.halfKind();
    case Builtin::Float:
    case Builtin::Float32: return ScalarKind::Float;
    case Builtin::Double:
    case Builtin::Float64: return ScalarKind::Double;
    case Builtin::Min10Float: return ScalarKind::Min10Float;
    case Builtin::Min16Float: return ScalarKind::Min16Float;
    case Builtin::Min12Int: return ScalarKind::Min12Int;
    case Builtin::Min16Int: return ScalarKind::Min16Int;
    case Builtin::Min16UInt: return ScalarKind::Min16UInt;
    case Builtin::Int16: return ScalarKind::Int16;
    case Builtin::UInt16: return ScalarKind::UInt16;
    case Builtin::Int64: return ScalarKind::Int64;
    case Builtin::UInt64: return ScalarKind::UInt64;
    case Builtin::PackedInt8: return ScalarKind::PackedInt8;
    case Builtin::PackedUInt8: return ScalarKind::PackedUInt8;
    default: return ScalarKind::UInt;
  }
}

QualType numericType(Context& cx, const syntax::NamePart& part) {
  const syntax::BuiltinType builtin = part.identifier->builtin;
  const bool exact = cx.options.language.enable16BitTypes;
  if (!exact && isOneOf(builtin.kind, Builtin::Int16, Builtin::UInt16, Builtin::Float16))
    cx.report(part.location, Needs16BitTypes, part.identifier->text);
  else if (cx.version() < kHlsl2018 &&
           isOneOf(builtin.kind, Builtin::Int32, Builtin::UInt32, Builtin::Float32, Builtin::Float64))
    cx.report(part.location, NeedsHlsl2018, part.identifier->text);
  QualType result;
  ScalarKind kind = scalarKindOf(cx, builtin.kind);
  if (exact && ir::isMinPrecision(kind))
    result.writtenKind =
        std::exchange(kind, ir::isFloat(kind) ? ScalarKind::Half : ir::integerKind(16, ir::isSigned(kind)));
  if (builtin.rows != 0)
    result.type = ir::matrixType(kind, builtin.rows, builtin.columns);
  else
    result.type = builtin.columns != 0 ? ir::vectorType(kind, builtin.columns) : ir::scalarType(kind);
  return result;
}

const ir::Type* builtinStruct(Context& cx, llvm::StringRef name,
                              std::initializer_list<std::pair<llvm::StringRef, unsigned>> floatFields) {
  const ir::Type*& type = cx.builtinTypes[name];
  if (type) return type;
  const InScope global(cx, cx.globalScope);
  Record* record = newStruct(cx, name, {});
  record->state = Record::State::Complete;
  std::vector<ir::Field>& fields = record->type->record->fields;
  const InScope members(cx, record->members);
  for (const auto& [fieldName, size] : floatFields) {
    const syntax::Identifier* identifier = cx.unit.identifiers.get(fieldName);
    cx.growNameTables();
    declareName(cx, SymbolKind::Field, identifier, {})->field = fields.size();
    fields.push_back({fieldName, ir::scalarOrVectorType(ScalarKind::Float, size)});
  }
  return type = record->type;
}

/// Reads the arguments of one built-in template.
class Instantiation {
 public:
  Instantiation(Context& cx, const syntax::NamePart& part, TemplateValues arguments)
      : cx_(cx), part_(part), name_(part.identifier->text), arguments_(std::move(arguments)) {}

  QualType vectorOrMatrix(bool isMatrix) {
    if (!matches(isMatrix ? "tvv" : "tv", 0, isMatrix ? "a type and two sizes" : "a type and a size")) return {};
    QualType result = arguments_.empty() ? QualType{ir::floatType()} : arguments_[0].type;
    if (!result->isScalar()) return {fail(BadComponent, name_, result.type)};
    const int64_t first = valueAt(1, 4);
    const int64_t second = valueAt(2, 4);
    const int64_t most = isMatrix ? ir::kLongestShortVector : ir::kLongestVector;
    for (const int64_t size : {first, second})
      if (size < 1 || size > most) return {fail(BadSize, name_, most, size)};
    if (first > ir::kLongestShortVector && !cx_.allowsModel(kShaderModel6_9))
      return {fail(LongVectorNeedsModel, first)};
    result.isReference = result.isConst = result.isVolatile = false;
    result.type = isMatrix ? ir::matrixType(result->scalar, first, second) : ir::vectorType(result->scalar, first);
    return result;
  }

  const ir::Type* objectType(ir::Object object) {
    switch (object.kind) {
      case ObjectKind::Texture: return object.access == Access::Feedback ? feedbackType(object) : textureType(object);
      case ObjectKind::RayQuery:
        if (!matches("vv", 1, "its ray flags")) return ir::errorType();
        if ((valueAt(1, 0) & ~kAllowMicromaps) != 0)
          return fail(WrongArguments, name_, "RAYQUERY_FLAG values as its second argument");
        object.parameter = valueAt(0, 0);
        object.allowsMicromaps = valueAt(1, 0) != 0;
        return checkRayFlags(cx_, object.parameter, &object, part_.location) ? cx_.module.objectType(object)
                                                                             : ir::errorType();
      case ObjectKind::InputPatch:
      case ObjectKind::OutputPatch:
        if (!matches("tv", 2, "a type and a number of control points")) return ir::errorType();
        if (valueAt(1, 0) < 1 || valueAt(1, 0) > 32) return fail(BadPatchSize, valueAt(1, 0));
        object.parameter = valueAt(1, 0);
        return containerType(object);
      case ObjectKind::BufferPointer:
        if (!matches("tv", 1, "a type, and perhaps an alignment")) return ir::errorType();
        if (arguments_[0].type->isStruct()) tryComplete(cx_, arguments_[0].type.type, part_.location);
        return bufferPointerType(cx_, arguments_[0].type.type, valueAt(1, 0));
      default:
        if (!part_.identifier->builtin.isTemplate) return cx_.module.objectType(object);
        return matches("t", 1, "one type") ? containerType(object) : ir::errorType();
    }
  }

  const ir::Type* spirvType(bool opaque) {
    const size_t numbers = opaque ? 1 : 3;
    const auto isValue = [](const TemplateValue& argument) { return argument.value.has_value(); };
    const llvm::ArrayRef<TemplateValue> all = arguments_;
    if (all.size() < numbers || !llvm::all_of(all.take_front(numbers), isValue) ||
        llvm::any_of(all.drop_front(numbers), isValue))
      return fail(WrongArguments, name_,
                  opaque ? "an opcode, then types" : "an opcode, a size, an alignment, then types");

    ir::SpirvTypeDefinition definition{static_cast<uint32_t>(valueAt(0, 0))};
    if (!opaque) {
      definition.size = valueAt(1, 0);
      definition.alignment = valueAt(2, 0);
    }
    for (const TemplateValue& operand : all.drop_front(numbers)) {
      if (!requireComplete(cx_, operand.type.type, part_.location)) return ir::errorType();
      const auto constant = cx_.spirvOperands.find(operand.type.type);
      definition.operands.push_back(
          constant != cx_.spirvOperands.end() ? constant->second : ir::SpirvTypeDefinition::Operand{operand.type.type});
    }
    const ir::Type*& type = interned();
    if (!type)
      type = cx_.module.objectType({.kind = ObjectKind::SpirvType,
                                    .spirv = cx_.module.arena.make<ir::SpirvTypeDefinition>(std::move(definition))});
    return remembered(type);
  }

  const ir::Type* integralConstant() {
    if (!matches("tv", 2, "a type and a value")) return ir::errorType();
    arguments_[1].type = arguments_[0].type;
    return spirvOperand({arguments_[0].type.type, valueAt(1, 0)});
  }

  const ir::Type* spirvLiteral() {
    if (arguments_.size() != 1 || !cx_.spirvOperands.contains(arguments_[0].type.type))
      return fail(WrongArguments, name_, "a vk::integral_constant");
    ir::SpirvTypeDefinition::Operand operand = cx_.spirvOperands[arguments_[0].type.type];
    operand.literal = true;
    return spirvOperand(operand);
  }

  const ir::Type* numberedType() {
    if (!matches("v", 1, "a number")) return ir::errorType();
    return cx_.module.objectType({.kind = ObjectKind::SpirvType, .spirv = &numberedSpirvType(cx_, valueAt(0, 0))});
  }

  QualType soleType() { return matches("t", 1, "one type") ? arguments_[0].type : QualType{}; }

 private:
  template <typename... Arguments>
  const ir::Type* fail(const DiagnosticKind& kind, const Arguments&... arguments) {
    cx_.report(part_.location, kind, arguments...);
    return ir::errorType();
  }

  /// `form` has a `t` for each type and a `v` for each value.
  bool matches(llvm::StringRef form, size_t required, llvm::StringRef description) {
    bool fits = arguments_.size() >= required && arguments_.size() <= form.size();
    for (size_t index = 0; fits && index < arguments_.size(); ++index)
      fits = arguments_[index].value.has_value() == (form[index] == 'v');
    if (!fits) fail(WrongArguments, name_, description);
    return fits;
  }

  int64_t valueAt(size_t index, int64_t fallback) const {
    return index < arguments_.size() ? arguments_[index].value->asInt() : fallback;
  }

  const ir::Type*& interned() {
    for (TemplateValue& argument : arguments_)
      if (argument.value) argument.type = {ir::uintType()};
    return cx_.builtinTypes[(name_ + keyOf(arguments_)).str()];
  }

  const ir::Type* remembered(const ir::Type* type) {
    cx_.spirvTemplates.try_emplace(type, part_.identifier->builtin.kind, cx_.arena.copy<TemplateValue>(arguments_));
    return type;
  }

  /// An empty struct that stands for a constant among the operands of a vk::SpirvType.
  const ir::Type* spirvOperand(const ir::SpirvTypeDefinition::Operand& operand) {
    const ir::Type*& type = interned();
    if (!type) type = cx_.module.addStruct(cx_.module.arena.save("vk::" + name_ + spell(arguments_)))->type;
    cx_.spirvOperands[type] = operand;
    return remembered(type);
  }

  const ir::Type* feedbackType(ir::Object object) {
    if (!matches("v", 1, "a kind of feedback")) return ir::errorType();
    object.parameter = valueAt(0, 0);
    return cx_.module.objectType(object, ir::uintType());
  }

  const ir::Type* textureType(ir::Object object) {
    if (!matches(object.multisampled ? "tv" : "t", object.writable() ? 1 : 0,
                 object.multisampled ? "a type and a sample count" : "one type"))
      return ir::errorType();
    const QualType element = arguments_.empty() ? QualType{ir::vectorType(ScalarKind::Float, 4)} : arguments_[0].type;
    if (!element->isScalar() && !element->isVector()) return fail(BadTexel, name_, element.type);
    if (refuseLongVectors(cx_, element.type, name_, part_.location)) return ir::errorType();
    if (sizeOf(element.type) > 16) return fail(TexelTooLarge, name_, element.type);
    object.normalisation = element.normalisation;
    object.parameter = valueAt(1, 0);
    return cx_.module.objectType(object, element.type);
  }

  const ir::Type* containerType(ir::Object object) {
    const QualType& element = arguments_[0].type;
    if (!requireComplete(cx_, element.type, part_.location)) return ir::errorType();
    const bool isConstant = object.kind == ObjectKind::ConstantBuffer || object.kind == ObjectKind::TextureBuffer;
    if (isConstant && !element->isStruct()) return fail(ElementNotStruct, name_, element.type);
    if (object.kind != ObjectKind::StructuredBuffer && refuseLongVectors(cx_, element.type, name_, part_.location))
      return ir::errorType();
    if (isConstant && containsResource(element.type))
      return *cx_.buffersOfResources.insert(cx_.module.objectType(object, element.type)).first;
    if (!isPlainData(element.type) || (element->isArray() && element->length == 0))
      return fail(ElementNotData, name_, element.type);
    // DXC's DXIL overlooks the order of a bare matrix here, and a build that swaps us in has its data so.
    const bool followsDxil = cx_.options.convention == Convention::Dxc && cx_.targetsDirect3D();
    object.rowMajor = cx_.isRowMajor(followsDxil ? QualType{element.type} : element);
    return cx_.module.objectType(object, element.type);
  }

  Context& cx_;
  const syntax::NamePart& part_;
  llvm::StringRef name_;
  TemplateValues arguments_;
};

bool isIgnored(syntax::BuiltinType builtin) {
  return builtin.isEffectObject() || builtin.is(syntax::BuiltinGroup::Subobject);
}

/// The built-in type other than a number that is written here, unless the shader hides it.
syntax::BuiltinType builtinNamed(Context& cx, const syntax::Type& written) {
  if (written.kind != syntax::TypeKind::Named || written.name.isQualified()) return {};
  const syntax::BuiltinType builtin = written.name.identifier()->builtin;
  return builtin && !builtin.isNumeric() && !lookup(cx, written.name, Want::Type).symbol ? builtin
                                                                                         : syntax::BuiltinType();
}

QualType instantiateBuiltin(Context& cx, const syntax::NamePart& part) {
  std::optional<TemplateValues> arguments = resolveTemplateArguments(cx, part.arguments);
  if (!arguments) return {};
  Instantiation instantiation(cx, part, std::move(*arguments));
  const Builtin kind = part.identifier->builtin.kind;
  switch (kind) {
    case Builtin::Vector:
    case Builtin::Matrix: return instantiation.vectorOrMatrix(kind == Builtin::Matrix);
    case Builtin::SpirvType:
    case Builtin::SpirvOpaqueType: return {instantiation.spirvType(kind == Builtin::SpirvOpaqueType)};
    case Builtin::IntegralConstant: return {instantiation.integralConstant()};
    case Builtin::Literal: return {instantiation.spirvLiteral()};
    case Builtin::ExtType: return {instantiation.numberedType()};
    case Builtin::ExtResultId: return instantiation.soleType();
    default: break;
  }
  if (const ir::Object* object = objectOf(kind)) return {instantiation.objectType(*object)};
  cx.report(part.location, isIgnored(part.identifier->builtin) ? GlobalOnlyType : WorkGraphType, part.identifier->text);
  return {};
}

TemplateValue number(uint32_t value) { return {{ir::intType()}, ir::Scalar::ofInt(value)}; }

}  // namespace

QualType resolveBuiltinType(Context& cx, const syntax::NamePart& part) {
  const syntax::BuiltinType builtin = part.identifier->builtin;
  if (part.hasArguments && !builtin.isTemplate) {
    cx.report(part.location, WrongArguments, part.identifier->text, "no template arguments");
    return {};
  }
  if (builtin.isNumeric()) return numericType(cx, part);
  if (builtin.kind == Builtin::Void) return {ir::voidType()};
  if (builtin.kind == Builtin::String) return {ir::stringType()};
  if (builtin.kind == Builtin::RayDesc) return {rayDescType(cx)};
  if (builtin.kind == Builtin::BuiltInTriangleIntersectionAttributes)
    return {builtinStruct(cx, "BuiltInTriangleIntersectionAttributes", {{"barycentrics", 2}})};
  if (builtin.is(syntax::BuiltinGroup::Flags)) return {ir::uintType()};
  if (builtin.inVk && cx.targetsDirect3D()) {
    cx.report(part.location, VulkanOnlyType, part.identifier->text);
    return {};
  }
  return instantiateBuiltin(cx, part);
}

std::optional<TemplateValues> builtinArgumentsOf(const Context& cx, Builtin builtin, const ir::Type* type) {
  if (const auto [made, arguments] = cx.spirvTemplates.lookup(type); made == builtin && made != Builtin::None)
    return TemplateValues(arguments);
  if (builtin == Builtin::Vector && type->isVector())
    return TemplateValues{{{ir::scalarType(type->scalar)}}, number(type->columns)};
  if (builtin == Builtin::Matrix && type->isMatrix())
    return TemplateValues{{{ir::scalarType(type->scalar)}}, number(type->rows), number(type->columns)};

  const ir::Object* wanted = objectOf(builtin);
  if (!wanted || !type->isObject()) return std::nullopt;
  ir::Object bare = type->object;
  bare.normalisation = ir::Normalisation::None;
  bare.rowMajor = false;
  bare.parameter = 0;
  bare.allowsMicromaps = false;
  if (bare != *wanted) return std::nullopt;

  TemplateValues arguments;
  if (type->element && bare.access != Access::Feedback)
    arguments.push_back({{.type = type->element, .normalisation = type->object.normalisation}});
  arguments.push_back(number(type->object.parameter));
  if (bare.kind == ObjectKind::RayQuery)
    arguments.push_back(number(type->object.allowsMicromaps ? kAllowMicromaps : 0));
  return arguments;
}

bool refuseLongVectors(Context& cx, const ir::Type* type, llvm::StringRef holder, SourceRange where) {
  const bool holdsOne = ir::containsLongVector(type);
  if (holdsOne) cx.report(where, MisplacedLongVector, holder);
  return holdsOne;
}

bool isIgnoredType(Context& cx, const syntax::Type& written) { return isIgnored(builtinNamed(cx, written)); }

bool isWorkGraphType(Context& cx, const syntax::Type& written) {
  return builtinNamed(cx, written).is(syntax::BuiltinGroup::WorkGraph);
}

const ir::Type* rayDescType(Context& cx) {
  return builtinStruct(cx, "RayDesc", {{"Origin", 3}, {"TMin", 1}, {"Direction", 3}, {"TMax", 1}});
}

const ir::Type* bufferPointerType(Context& cx, const ir::Type* pointee, uint32_t alignment) {
  return cx.module.objectType({.kind = ObjectKind::BufferPointer, .parameter = alignment}, pointee);
}

ir::SpirvTypeDefinition& numberedSpirvType(Context& cx, uint64_t id) {
  ir::SpirvTypeDefinition*& definition = cx.numberedSpirvTypes[static_cast<uint32_t>(id)];
  if (!definition) definition = cx.module.arena.make<ir::SpirvTypeDefinition>();
  return *definition;
}

}  // namespace hlsl2x::sema
