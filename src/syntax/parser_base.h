// The base classes of the generated parser.
//
// ANTLR's runtime is built for grammars that need prediction, and pays for that at every token. Ours needs none, so
// these classes supply the names that generated code calls, in inline versions that keep no parse tree. The
// runtime's headers declare the rest, and nothing of its library is linked.
#pragma once

#include <exception>
#include <memory>
#include <vector>

#include <antlr4-runtime.h>

#include "support/platform/scope_exit.h"
#include "syntax/messages.h"
#include "syntax/syntax_limits.h"
#include "syntax/tree_builder.h"

namespace hlsl2x::syntax {

/// What a rule keeps while it runs, and its caller reads afterwards. Its destructor is never called.
class RuleFrame {
 public:
  RuleFrame(antlr4::ParserRuleContext*, size_t) {}
  virtual size_t getRuleIndex() const = 0;

  RuleFrame* caller;
  const Token* first;
  const char* expects;
  char* end;

  // Named by generated code that never runs.
  struct Ignored {
    void operator=(const std::exception_ptr&) const {}
  };
  static constexpr Ignored exception = {};
  static antlr4::tree::TerminalNode* getToken(size_t, size_t) { return nullptr; }
  static std::vector<antlr4::tree::TerminalNode*> getTokens(size_t) { return {}; }
  template <typename Frame>
  static Frame* getRuleContext(size_t) {
    return nullptr;
  }
  template <typename Frame>
  static std::vector<Frame*> getRuleContexts() {
    return {};
  }

 protected:
  ~RuleFrame() = default;
};

/// Frames are freed when the rule that called theirs ends.
class FrameStack {
 public:
  template <typename Frame, typename... Arguments>
  Frame* createInstance(Arguments&&... arguments) {
    if (static_cast<size_t>(limit_ - top_) < sizeof(Frame)) grow();
    auto* frame = new (top_) Frame(std::forward<Arguments>(arguments)...);
    frame->end = top_ += sizeof(Frame);
    return frame;
  }

  void freeAfter(const RuleFrame& frame) {
    // Frames in earlier chunks stay until the parser ends.
    if (std::less_equal<>()(limit_ - kChunkSize, frame.end) && std::less_equal<>()(frame.end, limit_)) top_ = frame.end;
  }

 private:
  static constexpr size_t kChunkSize = 65536;

  void grow() {
    top_ = chunks_.emplace_back(new char[kChunkSize]).get();
    limit_ = top_ + kChunkSize;
  }

  std::vector<std::unique_ptr<char[]>> chunks_;
  char* top_ = nullptr;
  char* limit_ = nullptr;
};

class ParserBase {
 public:
  /// `readOperand` runs the rule `unary`. `declared` is called after each declaration of the unit itself.
  void attach(TokenReader& tokens, TreeBuilder& builder, llvm::function_ref<const Expr*()> readOperand,
              llvm::function_ref<void()> declared) {
    afterDeclaration = declared;
    _input = reader = &tokens;
    build = &builder;
    readOperand_ = readOperand;
  }
  /// Passes a token that can start no declaration, and what belongs to it.
  void passStray(DeclList* into) { build->remains(recoverFrom(reader->position()), into); }

 protected:
  // For the grammar's actions.
  TokenReader* reader = nullptr;
  TreeBuilder* build = nullptr;
  llvm::function_ref<void()> afterDeclaration;

  const Token& first() const { return *frame_->first; }
  const Token& last() const { return reader->last(); }
  /// What the rule has matched so far.
  SourceRange span() const { return {first().location, last().location}; }
  /// Names what the rule wants, for the message if no alternative fits.
  void expecting(const char* what) { frame_->expects = what; }
  /// Passes the rest of a rule that has failed. Gives the operand at an editor's cursor, if that was among it.
  const Expr* recover() { return recoverFrom(frame_->first); }
  const Expr* recoverFrom(const Token* start) {
    reader->recover(start);
    return reader->readDroppedCursor(readOperand_);
  }
  /// Whether a list in braces goes on after a token that can start none of its items.
  bool resumesList() const { return reader->isEditing() && !reader->position()->is(TokenKind::EndOfFile); }

  /// Counts against the limit on nesting.
  class Nested {
   public:
    explicit Nested(ParserBase& parser) : depth_(parser.depth_) {
      if (++depth_ > kMaxNesting)
        parser.build->diagnostics().fatal(parser.reader->position()->location, diag::NestedTooDeeply, kMaxNesting);
    }
    ~Nested() { --depth_; }

   private:
    unsigned& depth_;
  };

  /// Leaves the scopes that the rule enters.
  class Scoped {
   public:
    explicit Scoped(ParserBase& parser) : scopes_(parser.build->scopes()), depth_(scopes_.depth()) {}
    ~Scoped() { scopes_.leaveTo(depth_); }

   private:
    Scopes& scopes_;
    size_t depth_;
  };

  /// Forgets the `else if` branches that the rule counts.
  class Chained {
   public:
    explicit Chained(ParserBase& parser) : count_(parser.build->elseIfCount()), outer_(count_) {}
    ~Chained() { count_ = outer_; }

   private:
    unsigned& count_;
    unsigned outer_;
  };

  // For generated code.
  struct RecognitionException {};
  struct ErrorHandler {
    const ErrorHandler* operator->() const { return this; }
    static void sync(ParserBase*) {}
    static void reportMatch(ParserBase*) {}
    static void recoverInline(ParserBase* parser) {
      parser->reader->fail(parser->frame_->expects ? parser->frame_->expects : parser->reader->expectedToContinue());
    }
    static void reportError(ParserBase*, const RecognitionException&) {}
    static void recover(ParserBase*, RuleFrame::Ignored) {}
  };

  TokenReader* _input = nullptr;
  FrameStack _tracker;
  static constexpr ErrorHandler _errHandler = {};
  static constexpr antlr4::ParserRuleContext* _ctx = nullptr;

  /// Called where no alternative fits. If it returns, the choice is made again.
  void mendChoice() { reader->mendChoice(frame_->expects, frame_->first == reader->position()); }
  template <typename Action>
  static ScopeExit<Action> finally(Action action) {
    return ScopeExit<Action>(action);
  }
  static size_t getState() { return 0; }
  static void setState(size_t) {}
  static void enterOuterAlt(RuleFrame*, size_t) {}

  void enterRule(RuleFrame* frame, size_t, size_t) {
    frame->caller = std::exchange(frame_, frame);
    frame->first = reader->position();
    frame->expects = nullptr;
  }
  void exitRule() {
    _tracker.freeAfter(*frame_);
    frame_ = frame_->caller;
  }
  void consume() { reader->consume(); }
  void match(size_t kind) {
    if (reader->LA(1) == kind) [[likely]]
      reader->consume();
    else
      reader->reportMissing(static_cast<TokenKind>(kind), frame_->expects);
  }

 private:
  llvm::function_ref<const Expr*()> readOperand_;
  RuleFrame* frame_ = nullptr;
  unsigned depth_ = 0;
};

}  // namespace hlsl2x::syntax
