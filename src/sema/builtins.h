// HLSL's own functions, methods and constants.
#pragma once

#include "sema/calls.h"

namespace hlsl2x::sema {

struct BuiltinFunction;

// In intrinsic_calls.cpp.

const BuiltinFunction* findBuiltinFunction(Context& cx, const syntax::Identifier* name);
ir::Expr* callBuiltinFunction(Context& cx, const BuiltinFunction& function, Call& call);
/// Checks a call against the signature in intrinsics.def.
ir::Expr* callRegular(Context& cx, Call& call, ir::Intrinsic intrinsic);
std::vector<llvm::StringRef> builtinFunctionNames();

// In builtin_constants.cpp. Null if there is none of that name.

ir::Expr* builtinConstant(Context& cx, llvm::StringRef name, SourceRange where);
ir::Expr* vkConstant(Context& cx, llvm::StringRef name, SourceRange where);
std::vector<llvm::StringRef> builtinConstantNames(bool inVk);

// In irregular_intrinsics.cpp. `detail` tells apart the functions that share one.

using IrregularCall = ir::Expr*(Context& cx, Call& call, unsigned detail);
IrregularCall callMul, callTranspose, callBitcast, callLogical, callSelect, callUnpack, callPack, callPackClamped,
    callFixedBarrier, callBarrier, callPrintf, callDispatchMesh, callUnsupported;

// In atomics.cpp. Null if the name is not that of an atomic operation.

ir::Expr* callAtomic(Context& cx, Call& call, unsigned detail = 0);

// In ray_tracing.cpp.

IrregularCall callTraceRay, callCallShader, callReportHit, callTransposedTransform;
ir::Expr* callRayQueryMethod(Context& cx, Call& call);

// In vulkan_calls.cpp. The first gives null if there is no function of that name.

ir::Expr* callVkFunction(Context& cx, Call& call);
/// A call of a function with vk::ext_type_def, or null for any other.
ir::Expr* defineSpirvType(Context& cx, const Callable& callable, const Call& call);

// In object_methods.cpp and texture_methods.cpp.

ir::Expr* callBuiltinMethod(Context& cx, Call& call);
ir::Expr* callTextureMethod(Context& cx, Call& call);
/// `texture[position]`, or with `mips` or `sample` and their index before it.
ir::Expr* selectTexel(Context& cx, ir::Expr* texture, ir::Expr* position, llvm::StringRef selector, ir::Expr* selected,
                      SourceRange where);

// In builtin_types.cpp.

/// Reports a type that holds a long vector, which may not be in `holder`. Gives whether it did.
bool refuseLongVectors(Context& cx, const ir::Type* type, llvm::StringRef holder, SourceRange where);

// In builtin_call.cpp.

bool requireArgumentCount(Context& cx, const Call& call, size_t least, size_t most);
ir::Expr* wrongArgument(Context& cx, const Call& call, size_t index, llvm::StringRef expected);
ir::Expr* refuseTemplateArguments(Context& cx, const Call& call);
/// Reports a method that the object lacks.
ir::Expr* unknownMethod(Context& cx, const Call& call, llvm::ArrayRef<llvm::StringRef> known = {});
/// The one type between a call's angle brackets, or `fallback` if it has none.
QualType templateTypeOf(Context& cx, const Call& call, const ir::Type* fallback);

/// Assembles the nodes of a built-in call, with the statements that must run around it.
class BuiltinCall {
 public:
  BuiltinCall(Context& cx, Call& call) : build(cx.at(call.range)), cx_(cx), call_(call) {}

  ir::Builder build;

  /// An argument, converted.
  ir::Expr* input(size_t index, const ir::Type* type);
  /// The same for ints that may as well stay uints.
  ir::Expr* integers(size_t index, unsigned count);
  /// A whole local of this type, whose value reaches the argument after the operation.
  ir::Expr* output(size_t index, const ir::Type* type);
  /// The same for a residency status, or Absent if the call has no such argument.
  ir::Expr* status(size_t index);
  /// Converts a value and assigns it to an argument.
  ir::Expr* assignTo(size_t index, ir::Expr* value);
  /// An expression that may be cloned.
  ir::Expr* reusable(ir::Expr* value) { return isError(value) ? value : build.reusable(before_, value); }
  /// These evaluate a value, or the indices of a place, ahead of the operation.
  ir::Expr* saved(ir::Expr* value) { return build.save(before_, value); }
  ir::Expr* pinned(ir::Expr* place) { return build.pinPlace(before_, place, false); }
  ir::Variable* local(llvm::StringRef name, const ir::Type* type) { return build.local(before_, name, type); }
  void run(ir::Expr* step) { before_.push_back(build.run(step)); }

  bool failed() const { return failed_; }
  /// The whole call, around its operation if it has one.
  ir::Expr* finish(ir::Expr* operation = nullptr);
  ir::Expr* finish(ir::Intrinsic intrinsic, const ir::Type* result, llvm::ArrayRef<ir::Expr*> operands) {
    return failed_ ? build.error() : finish(build.intrinsic(intrinsic, result, operands));
  }

 private:
  ir::Expr* checked(ir::Expr* value);
  void want(size_t index, const ir::Type* type, bool isOutput);

  Context& cx_;
  Call& call_;
  ir::Block before_, after_;
  bool failed_ = false;
};

}  // namespace hlsl2x::sema
