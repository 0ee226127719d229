// The functions of the `vk` namespace.
#include "ir/fold.h"
#include "sema/builtins.h"
#include "sema/conversions.h"
#include "sema/expressions.h"
#include "sema/templates.h"
#include "sema/types.h"

namespace hlsl2x::sema {
namespace {

using ir::Intrinsic;

HLSL2X_ERROR(BadAlignment, "alignment", "an alignment must be a power of two, not {0}");
HLSL2X_ERROR(VulkanOperandNotData, "resource-element", "'{0}' cannot be read or written through an address");
HLSL2X_ERROR(CastArguments, "template-arguments", "'{0}' takes a type, and perhaps an alignment");
HLSL2X_ERROR(CastRaisesAlignment, "pointer-cast", "a cast cannot raise the alignment of a pointer from {0} to {1}");
HLSL2X_ERROR(CastToUnrelated, "pointer-cast", "'{0}' is not a base of '{1}'; use vk::reinterpret_pointer_cast");

constexpr uint32_t kDefaultRawAlignment = 4;

/// What is at the address in argument 0, with the alignment in the given argument if the call has it.
ir::Expr* rawContents(Context& cx, BuiltinCall& builder, const Call& call, const ir::Type* type,
                      size_t alignmentIndex) {
  if (type->isError()) return builder.build.error();
  if (!isPlainData(type)) return cx.fail(call.location, VulkanOperandNotData, type);
  std::optional<int64_t> alignment = kDefaultRawAlignment;
  if (alignmentIndex < call.arguments.size())
    alignment = constantInteger(cx, call.arguments[alignmentIndex], "an alignment");
  if (!alignment) return builder.build.error();
  if (!llvm::isPowerOf2_64(*alignment)) return cx.fail(call.arguments[alignmentIndex]->range, BadAlignment, *alignment);
  ir::Expr* address = builder.input(0, ir::scalarType(ir::ScalarKind::UInt64));
  if (isError(address)) return address;
  return builder.build.contents(
      builder.build.intrinsic(Intrinsic::PointerCast, bufferPointerType(cx, type, *alignment), {address}));
}

ir::Expr* rawLoad(Context& cx, Call& call) {
  BuiltinCall builder(cx, call);
  if (!requireArgumentCount(cx, call, 1, 2)) return builder.build.error();
  return rawContents(cx, builder, call, templateTypeOf(cx, call, ir::uintType()).type, 1);
}

ir::Expr* rawStore(Context& cx, Call& call) {
  BuiltinCall builder(cx, call);
  if (!requireArgumentCount(cx, call, 2, 3)) return builder.build.error();
  const ir::Type* type = templateTypeOf(cx, call, settledType(call.arguments[1])).type;
  ir::Expr* place = rawContents(cx, builder, call, type, 2);
  if (isError(place)) return place;
  ir::Expr* value = builder.input(1, type);
  if (!builder.failed()) builder.run(builder.build.assign(place, value));
  return builder.finish();
}

ir::Expr* castPointer(Context& cx, Call& call, bool isStatic) {
  ir::Builder build = cx.at(call.range);
  if (!requireArgumentCount(cx, call, 1, 1)) return build.error();
  const ir::Type* from = call.arguments[0]->type;
  if (!from->is(ir::ObjectKind::BufferPointer)) return wrongArgument(cx, call, 0, "a vk::BufferPointer");
  const std::optional<TemplateValues> arguments = resolveTemplateArguments(cx, call.part->arguments);
  if (!arguments) return build.error();
  if (arguments->empty() || arguments->size() > 2 || arguments->front().value ||
      (arguments->size() == 2 && !arguments->back().value))
    return cx.fail(call.location, CastArguments, call.name);

  const ir::Type* pointee = arguments->front().type.type;
  const uint64_t alignment = arguments->size() == 2 ? arguments->back().value->bits : from->object.parameter;
  if (from->object.parameter != 0 && alignment > from->object.parameter)
    return cx.fail(call.location, CastRaisesAlignment, from->object.parameter, alignment);
  if (isStatic && pointee != from->element && !derivesFrom(from->element, pointee))
    return cx.fail(call.location, CastToUnrelated, pointee, from->element);
  return build.intrinsic(Intrinsic::PointerCast, bufferPointerType(cx, pointee, alignment), call.arguments);
}

/// A call whose first `literals` arguments are folded, and whose others must be scalars.
ir::Expr* withLiterals(Context& cx, Call& call, Intrinsic intrinsic, const ir::Type* result, size_t literals) {
  ir::Builder build = cx.at(call.range);
  if (!requireArgumentCount(cx, call, 1, intrinsic == Intrinsic::ReadClock ? 1 : SIZE_MAX)) return build.error();
  for (const auto& [index, argument] : llvm::enumerate(call.arguments)) {
    if (index >= literals) {
      if (!isArithmetic(argument->type)) return wrongArgument(cx, call, index, "a number");
      argument = settle(cx, argument);
      continue;
    }
    const std::optional<int64_t> value = constantInteger(cx, argument, "this argument");
    if (!value) return build.error();
    argument = build.u32(*value);
  }
  return build.intrinsic(intrinsic, result, call.arguments);
}

}  // namespace

ir::Expr* callVkFunction(Context& cx, Call& call) {
  if (call.name == "RawBufferLoad") return rawLoad(cx, call);
  if (call.name == "RawBufferStore") return rawStore(cx, call);
  if (call.name == "static_pointer_cast") return castPointer(cx, call, true);
  if (call.name == "reinterpret_pointer_cast") return castPointer(cx, call, false);
  if (call.name == "ReadClock")
    return withLiterals(cx, call, Intrinsic::ReadClock, ir::scalarType(ir::ScalarKind::UInt64), 1);
  if (call.name == "ext_execution_mode")
    return withLiterals(cx, call, Intrinsic::ExecutionMode, ir::voidType(), SIZE_MAX);
  if (call.name == "ext_execution_mode_id")
    return withLiterals(cx, call, Intrinsic::ExecutionModeId, ir::voidType(), 1);
  return nullptr;
}

ir::Expr* defineSpirvType(Context& cx, const Callable& callable, const Call& call) {
  const llvm::ArrayRef<ir::Attribute> attributes = callable.function->annotations->attributes;
  const ir::Attribute* attribute =
      llvm::find_if(attributes, [](const ir::Attribute& each) { return each.name == "vk::ext_type_def"; });
  if (attribute == attributes.end()) return nullptr;

  ir::SpirvTypeDefinition& definition = numberedSpirvType(cx, static_cast<uint64_t>(*attribute->arguments[0].number));
  definition = {static_cast<uint32_t>(*attribute->arguments[1].number)};
  for (const auto& [parameter, written] : llvm::zip(callable.function->parameters, call.arguments)) {
    const ir::Expr* argument = convert(cx, written, parameter->type);
    const std::optional<ir::Constant> value = argument->type->isScalar() ? ir::evaluate(argument) : std::nullopt;
    const ir::InlineSpirv* spirv = parameter->annotations->spirv;
    definition.operands.push_back(
        {argument->type, value ? std::optional(value->front().bits) : std::nullopt, spirv && spirv->literal});
  }
  return nothing(cx, call.range);
}

}  // namespace hlsl2x::sema
