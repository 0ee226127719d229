#include "lower/handles/flatten_resource_arrays.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include "ir/builder.h"
#include "ir/fold.h"
#include "ir/walk.h"
#include "link/bindings.h"

namespace hlsl2x::lower {
namespace {

using ir::Expr;
using ir::Variable;

HLSL2X_ERROR(TooManyElements, "flatten-limit", "'{0}' has more than {1} elements, the limit for flattening an array");

constexpr uint32_t kMaxElements = 4096;

class ArrayFlattener {
 public:
  explicit ArrayFlattener(Context& context) : module_(context.module), diagnostics_(context.diagnostics), b_(module_) {}

  void run(uint32_t longest) {
    // Adding an element lists it, so the elements take their array's place in the order of declaration.
    std::vector<Variable*> arrays;
    for (Variable* resource : std::exchange(module_.resources, {})) {
      const uint32_t count = link::descriptorCount(resource->type);
      if (count > kMaxElements && count <= longest)
        diagnostics_.fatal(resource->range, TooManyElements, resource->name, kMaxElements);
      if (resource->type->isArray() && count != 0 && count <= longest) {
        arrays.push_back(resource);
        elements_[resource] = split(*resource, resource->type, resource->name);
      } else {
        module_.resources.push_back(resource);
      }
    }

    ir::forEachExpr(module_, [&](Expr*& expr) {
      if (Expr* element = expr->type->isResource() ? knownPart(expr) : nullptr)
        expr = b_.at(expr).use(element->variable);
    });
    llvm::DenseSet<const Variable*> stillUsed;
    ir::forEachExpr(module_, [&](Expr*& expr) {
      if (expr->is(ir::ExprKind::Variable)) stillUsed.insert(expr->variable);
    });
    for (Variable* array : arrays) {
      array->storage = ir::Storage::Static;
      array->binding = nullptr;
      if (stillUsed.contains(array)) fillOnEntry(*array);
    }
  }

 private:
  /// Returns the whole array as a Construct of its new elements.
  Expr* split(const Variable& array, const ir::Type* type, const llvm::Twine& name) {
    if (type->isArray())
      return b_.constructEach(
          type, [&](unsigned i) { return split(array, type->element, name + "[" + llvm::Twine(i) + "]"); });
    Variable* element = module_.addVariable(module_.arena.save(name), type, ir::Storage::Resource, array.range);
    element->annotations = array.annotations;
    element->binding->aggregate = array.binding->aggregate ? array.binding->aggregate : array.declared;
    element->declared = module_.arena.make<Variable>(element->name, array.declared->type->withoutArrays());
    return b_.use(element);
  }

  /// The part of a Construct from `split` that the expression names by constant indices, or null.
  Expr* knownPart(const Expr* expr) const {
    if (expr->is(ir::ExprKind::Variable)) return elements_.lookup(expr->variable);
    const Expr* whole = expr->is(ir::ExprKind::Index) ? knownPart(expr->operand(0)) : nullptr;
    const std::optional<int64_t> index = whole ? ir::evaluateInteger(expr->operand(1)) : std::nullopt;
    return index && static_cast<uint64_t>(*index) < whole->operands.size() ? whole->operand(*index) : nullptr;
  }

  void fillOnEntry(Variable& array) {
    for (const ir::EntryPoint* entry : module_.entryPoints)
      for (ir::Function* wrapper : {entry->function, entry->patchConstantFunction})
        if (wrapper) wrapper->body.insert(wrapper->body.begin(), b_.store(b_.use(&array), b_.clone(elements_[&array])));
  }

  ir::Module& module_;
  Diagnostics& diagnostics_;
  ir::Builder b_;
  llvm::DenseMap<const Variable*, Expr*> elements_;
};

}  // namespace

void flattenResourceArrays(Context& context, uint32_t alwaysUpTo) {
  const uint32_t longest = context.options.bindings.flattenResourceArrays ? UINT32_MAX : alwaysUpTo;
  const auto isArray = [](const Variable* resource) { return resource->type->isArray(); };
  if (longest != 0 && llvm::any_of(context.module.resources, isArray)) ArrayFlattener(context).run(longest);
}

}  // namespace hlsl2x::lower
