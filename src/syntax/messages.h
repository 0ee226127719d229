#pragma once

#include "support/diagnostics.h"

namespace hlsl2x::syntax::diag {

// Files and characters.
HLSL2X_ERROR(FileTooLarge, "limit-file-size", "'{0}' is larger than the limit of {1} MB");
HLSL2X_ERROR(UnreadableFile, "cannot-read", "cannot read '{0}': {1}");
HLSL2X_ERROR(BadUtf16, "file-encoding", "'{0}' starts like UTF-16 text, but is not valid UTF-16");
HLSL2X_ERROR(NulCharacter, "file-encoding", "NUL character in the source; UTF-16 text needs a byte-order mark");
HLSL2X_ERROR(StrayCharacter, "stray-character", "stray {0} in the source");
HLSL2X_WARNING(UnicodeSpace, "unicode-whitespace", "treating {0} as a space");
HLSL2X_ERROR(UnterminatedComment, "unterminated-comment", "unterminated /* comment");
HLSL2X_ERROR(UnterminatedString, "unterminated-string", "missing terminating '\"' character");
HLSL2X_ERROR(TokenTooLong, "limit-token-length", "token is longer than the limit of {0} bytes");

// Directives.
HLSL2X_ERROR(UnknownDirective, "unknown-directive", "invalid preprocessing directive '#{0}'");
HLSL2X_ERROR(ExpectedInDirective, "directive-syntax", "expected {0}");
HLSL2X_WARNING(ExtraTokens, "extra-tokens", "extra tokens at the end of #{0}");
HLSL2X_ERROR(WithoutIf, "unmatched-directive", "#{0} without #if");
HLSL2X_ERROR(AfterElse, "unmatched-directive", "#{0} after #else");
HLSL2X_ERROR(UnterminatedIf, "unmatched-directive", "this #if has no #endif");
HLSL2X_ERROR(ErrorDirective, "error-directive", "{0}");
HLSL2X_WARNING(WarningDirective, "#warnings", "{0}");
HLSL2X_WARNING(PragmaMessage, "#pragma-messages", "{0}");
HLSL2X_WARNING(BadPragma, "ignored-pragmas", "expected {0}; the pragma is ignored");
HLSL2X_ERROR(IncludeNotFound, "include-not-found", "'{0}' file not found");
HLSL2X_ERROR(IncludesTooDeep, "limit-include-depth", "includes are nested deeper than the limit of {0}");
HLSL2X_ERROR(TooManyIncludes, "limit-includes", "the shader passes the limit of {0} includes");
HLSL2X_ERROR(DivisionByZero, "division-by-zero", "division by zero in a preprocessor expression");
HLSL2X_ERROR(BadConditionToken, "directive-syntax", "'{0}' cannot be used in a preprocessor expression");

// Macros.
HLSL2X_WARNING(MacroRedefined, "macro-redefined", "'{0}' macro redefined");
HLSL2X_NOTE(PreviousMacro, "previous definition is here");
HLSL2X_NOTE(MacroDefinedHere, "macro '{0}' is defined here");
HLSL2X_ERROR(MacroArgumentCount, "macro-arguments", "macro '{0}' takes {1} argument(s), but is given {2}");
HLSL2X_ERROR(UnterminatedMacroCall, "macro-arguments", "the arguments of macro '{0}' have no closing ')'");
HLSL2X_ERROR(BadStringise, "macro-body", "'#' is not followed by a macro parameter");
HLSL2X_ERROR(PasteAtEdge, "macro-body", "'##' cannot appear at either end of a macro");
HLSL2X_ERROR(BadPaste, "invalid-token-paste", "pasting formed '{0}', which is not one token");
HLSL2X_ERROR(TooManyTokens, "limit-tokens", "files and macro expansions pass the limit of {0} tokens");
HLSL2X_ERROR(TooMuchSource, "limit-source-size", "files and macro expansions pass the limit of 4 GB of text");
HLSL2X_ERROR(RootSignatureNotString, "root-signature-macro", "macro '{0}' does not expand to a string");

// Literals.
HLSL2X_ERROR(BadNumber, "invalid-number", "'{0}' is not a valid number");
HLSL2X_ERROR(BadSuffix, "invalid-suffix", "invalid suffix '{0}' on {1} constant");
HLSL2X_ERROR(IntegerTooLarge, "integer-too-large", "integer literal is too large for any integer type");
HLSL2X_ERROR(BadCharacterLiteral, "invalid-character-literal", "a character literal holds one character");

// Grammar.
HLSL2X_ERROR(Expected, "syntax", "expected {0}");
HLSL2X_ERROR(ExpectedBefore, "syntax", "expected {0} before '{1}'");
HLSL2X_ERROR(ExpectedAfter, "syntax", "expected {0} after '{1}'");
HLSL2X_ERROR(Unfinished, "syntax", "this line breaks off after '{0}'");
HLSL2X_ERROR(ExpectedAtEnd, "syntax", "expected {0} at the end of the file");
HLSL2X_ERROR(NestedFunction, "misplaced-declaration",
             "a function cannot be defined inside another; is a '}' missing before it?");
HLSL2X_ERROR(UndefinedMacro, "unknown-type", "'{0}' is not a type, a modifier or a macro; is an #include missing?");
HLSL2X_NOTE(ToMatch, "to match this '{0}'");
HLSL2X_ERROR(NotInHlsl, "not-in-hlsl", "{0} are not in HLSL");
HLSL2X_ERROR(ReservedWord, "reserved-word", "'{0}' is a reserved word in HLSL");
HLSL2X_ERROR(NeedsVersion, "language-version", "{0} need HLSL {1} or later");
HLSL2X_ERROR(NestedTooDeeply, "limit-nesting", "nesting is deeper than the limit of {0}");
HLSL2X_ERROR(ChainTooLong, "limit-chain", "{0} is longer than the limit of {1}");
HLSL2X_ERROR(TooManyUsedNamespaces, "limit-using", "'using namespace' passes the limit of {0} different namespaces");
HLSL2X_WARNING(EffectSyntax, "effects-syntax", "{0} ignored: effect syntax is deprecated");
HLSL2X_ERROR(ModifierAsName, "modifier", "'{0}' is a modifier, so it cannot be a name; choose another");
HLSL2X_WARNING(DeclaresNothing, "missing-declarations", "declaration does not declare anything");
HLSL2X_ERROR(BadRegisterClass, "register-syntax", "'{0}' is not a register: expected b, t, s, u or c, and a number");
HLSL2X_ERROR(BadRegisterSpace, "register-syntax", "expected 'space' and a number, as in 'space1'");
HLSL2X_ERROR(BadPackOffset, "packoffset-syntax", "expected a register and perhaps a component, as in 'c2' or 'c2.y'");
HLSL2X_ERROR(BadPayloadStage, "payload-access", "'{0}' is not one of caller, anyhit, closesthit and miss");

}  // namespace hlsl2x::syntax::diag
