#include <algorithm>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "link/layout.h"
#include "lower/calls/copy_out_arguments.h"
#include "lower/rewrites.h"
#include "target/glsl/passes.h"

namespace hlsl2x::glsl {
namespace {

using namespace ir;

HLSL2X_ERROR(ArraysTooDeep, "glsl-limit",
             "'{0}' is an array of structs that are nested too deeply: WebGL 2 takes {1} levels, of which a constant "
             "buffer or a second dimension is one");

constexpr unsigned kMostLevels = 4;

/// Replaces some fields of one struct by their own fields.
class FieldInliner {
 public:
  FieldInliner(Module& module, Struct& record, llvm::ArrayRef<bool> inlined)
      : module_(module), b_(module), record_(record), inlined_(inlined) {}

  void run(bool keepsLayout) {
    for (const Function* function : module_.functions) removeWholeUses(function->body);
    replaceFields(keepsLayout);
    forEachExpr(module_, [&](Expr*& expr) {
      if (expr->is(ExprKind::Construct) && expr->type == record_.type) expr = construct(expr);
      if (!expr->is(ExprKind::Member)) return;
      Expr* base = expr->operand(0);
      if (pending_.erase(base)) {
        expr->field = positions_[base->field][expr->field];
        expr->operand(0) = base->operand(0);
      } else if (base->type != record_.type) {
        return;
      } else if (inlined_[expr->field]) {
        pending_.insert(expr);
      } else {
        expr->field = positions_[expr->field].front();
      }
    });
  }

 private:
  bool isInlined(const Expr* expr) const {
    return expr->is(ExprKind::Member) && expr->operand(0)->type == record_.type && inlined_[expr->field];
  }

  /// Leaves an inlined field only as the base of a Member.
  void removeWholeUses(const Block& body) {
    forEachExprWithUse(body, [&](Expr*& expr, bool used) {
      if (expr->is(ExprKind::Call))
        lower::copyOutArgumentsOf(b_, expr, used, [&](const Expr* argument) { return isInlined(argument); });
    });
    forEachExprWithUse(body, [&](Expr*& expr, bool used) {
      if (!expr->is(ExprKind::Assign) || !isInlined(expr->operand(0))) return;
      Block steps;
      Expr* value = b_.at(expr).save(steps, expr->operand(1));
      const Expr* place = b_.pinPlace(steps, expr->operand(0));
      for (unsigned part = 0; part < partCount(value->type); ++part)
        steps.push_back(b_.store(b_.member(b_.clone(place), part), b_.part(b_.clone(value), part)));
      expr = b_.sequence(std::move(steps), used ? value : nullptr);
    });
    llvm::DenseSet<const Expr*> bases;
    forEachExpr(body, [&](Expr*& expr) {
      if (expr->is(ExprKind::Member)) bases.insert(expr->operand(0));
    });
    forEachExpr(body, [&](Expr*& expr) {
      if (!isInlined(expr) || bases.contains(expr)) return;
      Block steps;
      const Expr* place = b_.at(expr).pinPlace(steps, expr);
      Expr* whole = b_.constructEach(place->type, [&](unsigned part) { return b_.member(b_.clone(place), part); });
      expr = b_.sequence(std::move(steps), whole);
    });
  }

  /// In std140 a struct starts on a register and fills its last, which its fields do not do by themselves.
  void replaceFields(bool keepsLayout) {
    link::Layouts layouts;
    const link::Layout& layout = layouts.of(record_.type, LayoutRule::Std140);
    std::vector<Field> fields;
    uint32_t end = 0;
    const auto add = [&](const Field& field, uint32_t offset, const link::Layout& member) {
      for (; keepsLayout && link::placeMember(end, member, LayoutRule::Std140) < offset; end += 4)
        fields.push_back(
            {.name = module_.arena.save(field.name + "_pad" + llvm::Twine(offset - end)), .type = floatType()});
      end = offset + member.size;
      positions_.back().push_back(fields.size());
      fields.push_back(field);
    };
    for (const auto [field, member, isInlined] : llvm::zip(record_.fields, layout.members, inlined_)) {
      positions_.emplace_back();
      if (!isInlined) {
        add(field, member.offset, *member.layout);
        continue;
      }
      for (const auto [inner, innerMember] : llvm::zip(field.type->record->fields, member.layout->members)) {
        Field part = inner;
        part.name = module_.arena.save(field.name + "_" + inner.name);
        add(part, member.offset + innerMember.offset, *innerMember.layout);
      }
    }
    record_.fields = std::move(fields);
  }

  Expr* construct(Expr* old) {
    Block setup;
    b_.at(old);
    const auto hasParts = [](const auto& each) {
      return !std::get<1>(each) || isOneOf(std::get<0>(each)->kind, ExprKind::Construct, ExprKind::Zero);
    };
    const bool isTakenApart = llvm::all_of(llvm::zip(old->operands, inlined_), hasParts);
    if (!isTakenApart) lower::makeReusable(b_, setup, old->operands);
    ExprList parts;
    for (const Field& field : record_.fields) parts.push_back(b_.zero(field.type));
    for (const auto [value, isInlined, positions] : llvm::zip(old->operands, inlined_, positions_))
      for (const auto [index, position] : llvm::enumerate(positions))
        parts[position] = !isInlined                       ? value
                          : value->is(ExprKind::Construct) ? value->operand(index)
                                                           : b_.part(b_.clone(value), index);
    return b_.sequence(std::move(setup), b_.construct(record_.type, parts));
  }

  Module& module_;
  Builder b_;
  Struct& record_;
  const llvm::ArrayRef<bool> inlined_;
  std::vector<llvm::SmallVector<unsigned, 1>> positions_;  ///< The new fields of each old one.
  llvm::DenseSet<const Expr*> pending_;                    ///< Members that their parent will take the place of.
};

}  // namespace

void limitStructDepth(lower::Context& context) {
  Module& module = context.module;
  llvm::DenseMap<const Struct*, unsigned> depths;
  const auto depthOf = [&](const Type* type) {
    unsigned wrappers = 0;
    for (; type->isArray(); type = type->element) wrappers += type->element->isArray() ? 1 : 0;
    return wrappers + depths.lookup(type->record);
  };
  for (Struct* record : usedStructs(module)) {
    llvm::SmallVector<bool, 16> inlined;
    for (const Field& field : record->fields) {
      inlined.push_back(depthOf(field.type) >= kMostLevels);
      if (inlined.back() && field.type->isArray())
        context.diagnostics.fatal(field.range, ArraysTooDeep, field.name, kMostLevels);
    }
    const auto holdsRecord = [&](const Variable* global) {
      const Type* buffer = global->type->withoutArrays();
      return buffer->is(ObjectKind::ConstantBuffer) &&
             contains(buffer->element, [&](const Type* part) { return part == record->type; });
    };
    if (llvm::is_contained(inlined, true))
      FieldInliner(module, *record, inlined).run(llvm::any_of(module.globals, holdsRecord));
    unsigned deepest = 0;
    for (const Field& field : record->fields) deepest = std::max(deepest, depthOf(field.type));
    depths[record] = deepest + 1;
  }
}

}  // namespace hlsl2x::glsl
