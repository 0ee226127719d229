#include <gmock/gmock.h>

#include "ir/builder.h"
#include "lower/check_forms.h"
#include "lower/context.h"
#include "lower/expressions/flatten_sequences.h"
#include "lower/expressions/lower_matrices.h"
#include "support/source_manager.h"

namespace hlsl2x::test {
namespace {

using ir::Form;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Contracts : public testing::Test {
 protected:
  Contracts() {
    context.passEnded = [this](const char* pass) { lower::checkForms(module, pass); };
  }

  /// As a pass would that needs a temporary in the middle of an expression.
  void addSequence() {
    ir::Builder b(module);
    ir::Variable* saved = module.addVariable("saved", ir::floatType(), ir::Storage::Local);
    function->body.push_back(b.statement(ir::StmtKind::Return, b.sequence({b.declare(saved)}, b.use(saved))));
  }

  ir::Module module;
  ir::Function* function = module.addFunction("shade", ir::floatType());
  Options options;
  Diagnostics diagnostics;
  FileCache files;
  SourceManager sources{files};
  lower::Context context{module, options, diagnostics, sources};
};

TEST_F(Contracts, APassDoesNotRunWithoutItsForms) {
  module.forms = Form::NoAggregateOperations;
  EXPECT_THAT([&] { HLSL2X_RUN(context, lower::lowerMatrices); },
              ThrowsMessage<std::exception>(HasSubstr("lowerMatrices needs StorageTypes")));
}

TEST_F(Contracts, AFormThatAPassClaimsIsTested) {
  EXPECT_THAT([&] { context.run("pretend", {.leaves = Form::NoSequences}, [&](lower::Context&) { addSequence(); }); },
              ThrowsMessage<std::exception>(HasSubstr("breaks the form NoSequences")));
}

TEST_F(Contracts, ALaterPassMustKeepAFormOrSayThatItUndoesIt) {
  module.forms = Form::NoAggregateOperations;
  HLSL2X_RUN(context, lower::flattenSequences);
  context.run("honest", {.undoes = Form::NoSequences}, [&](lower::Context&) { addSequence(); });
  EXPECT_EQ(module.forms, Form::NoAggregateOperations);

  HLSL2X_RUN(context, lower::flattenSequences);
  EXPECT_THAT([&] { context.run("careless", {}, [&](lower::Context&) { addSequence(); }); },
              ThrowsMessage<std::exception>(HasSubstr("after careless")));
}

}  // namespace
}  // namespace hlsl2x::test
