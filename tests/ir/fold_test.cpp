#include "ir/fold.h"

#include <cmath>
#include <limits>

#include <gtest/gtest.h>

#include "ir/builder.h"
#include "ir/verify.h"
#include "support/internal_error.h"

namespace hlsl2x::ir {
namespace {

class Fold : public testing::Test {
 protected:
  Module module;
  Builder b{module};

  Expr* float2(double x, double y) { return b.construct(vectorType(ScalarKind::Float, 2), {b.f32(x), b.f32(y)}); }
};

TEST_F(Fold, RemainderHasTheSignOfTheDividend) {
  EXPECT_EQ(evaluateInteger(b.binary(BinaryOp::Remainder, b.i32(-7), b.i32(3))), -1);
  EXPECT_EQ(evaluate(b.binary(BinaryOp::Remainder, b.f32(-7.5), b.f32(2)))->front().asFloat(), -1.5);
}

TEST_F(Fold, ShiftsUseOnlyTheLowBitsOfTheCount) {
  EXPECT_EQ(evaluateInteger(b.binary(BinaryOp::ShiftLeft, b.u32(1), b.u32(33))), 2);
  EXPECT_EQ(evaluateInteger(b.binary(BinaryOp::ShiftRight, b.i32(-8), b.i32(34))), -2);
}

TEST_F(Fold, DivisionThatTrapsOnTheHostDoesNot) {
  const Type* wide = scalarType(ScalarKind::Int64);
  constexpr int64_t kLeast = std::numeric_limits<int64_t>::min();
  EXPECT_EQ(evaluateInteger(b.binary(BinaryOp::Divide, b.integer(wide, kLeast), b.integer(wide, -1))), kLeast);
  EXPECT_EQ(evaluateInteger(b.binary(BinaryOp::Divide, b.i32(1), b.i32(0))), std::nullopt);
}

TEST_F(Fold, FloatToIntegerSaturates) {
  EXPECT_EQ(evaluateInteger(b.convert(b.f32(1e20), intType())), 0x7FFFFFFF);
  EXPECT_EQ(evaluateInteger(b.convert(b.f32(-3), uintType())), 0);
  EXPECT_EQ(evaluateInteger(b.convert(b.f32(std::nan("")), intType())), 0);
}

TEST_F(Fold, HalvesRoundToEven) {
  EXPECT_EQ(b.number(scalarType(ScalarKind::Half), 2049)->value.asFloat(), 2048);
  EXPECT_EQ(storedBits(Scalar::ofFloat(-2), ScalarKind::Half), 0xC000U);
}

TEST_F(Fold, FlatCastsPackBitFields) {
  Struct* pair = module.addStruct("Pair");
  pair->fields.push_back(
      {.name = "bits", .type = uintType(), .bitFields = {{"low", uintType(), 0, 4}, {"high", intType(), 4, 4}}});
  Expr* packed = b.make(ExprKind::Flatten, pair->type, float2(19, -1));
  EXPECT_EQ(evaluateInteger(b.member(packed, 0)), 0xF3);
  EXPECT_EQ(evaluateInteger(b.bitField(b.member(packed, 0), pair->fields[0].bitFields[1])), -1);
}

TEST_F(Fold, OnlyConstVariablesHaveValues) {
  Block block;
  Variable* size = b.local(block, "size", intType(), b.i32(4));
  EXPECT_EQ(evaluateInteger(b.use(size)), std::nullopt);
  size->isConst = true;
  EXPECT_EQ(evaluateInteger(b.use(size)), 4);
}

TEST_F(Fold, IntrinsicsFoldByComponent) {
  const std::optional<Constant> rounded =
      evaluate(b.intrinsic(Intrinsic::Round, vectorType(ScalarKind::Float, 2), float2(2.5, 3.5)));
  EXPECT_EQ(rounded, (Constant{Scalar::ofFloat(2), Scalar::ofFloat(4)}));
}

TEST(Verify, RefusesSharedNodesAndMixedTypes) {
  Module module;
  Builder b(module);
  Function* function = module.addFunction("sum", intType());
  Expr* one = b.i32(1);
  function->body = {b.statement(StmtKind::Return, b.binary(BinaryOp::Add, one, b.i32(2)))};
  EXPECT_NO_THROW(verify(module, "test"));
  function->body[0]->expr->operand(1) = one;
  EXPECT_THROW(verify(module, "test"), InternalError);
  function->body[0]->expr->operand(1) = b.f32(2);
  EXPECT_THROW(verify(module, "test"), InternalError);
}

}  // namespace
}  // namespace hlsl2x::ir
