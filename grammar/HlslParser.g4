// HLSL 2016 to 202x, after preprocessing.
//
// One token decides every choice, and the build fails if ANTLR finds otherwise. That is possible because the token
// reader (src/syntax/token_reader.h) knows the scopes, and so can tell these apart before the parser sees them:
//
//   VALUE_NAME, TYPE_NAME   the first word of a whole name, such as `ns::Pair<int>::first`, by what the name means
//   CONSTRUCTOR             a type that '(' follows
//   ELABORATED              `struct` or `enum` that only refers to a type
//   QUALIFIES               '::' inside a name
//   TEMPLATE_OPEN, _CLOSE   '<' and '>' around template arguments
//   BINDING_COLON           ':' before a semantic, a register and so on
//   NAME_ATTRIBUTES         the first '[' of attributes that follow a declared name
//   NO_MORE                 takes no room, and stands where an optional ending is left out
//
// The other tokens are listed in src/syntax/tokens.def. Actions call the TreeBuilder `build`.
parser grammar HlslParser;

options {
  tokenVocab = HlslTokens;
  superClass = ParserBase;
  contextSuperClass = RuleFrame;
}

@header {
#include "syntax/parser_base.h"
}

translationUnit[DeclList* into]
@init { expecting("a declaration"); }
  : (declaration[$into] {afterDeclaration();})* END_OF_FILE
  ;

// ---------------------------------------------------------------------------------------------------- Declarations

declaration[DeclList* into]
@init { expecting("a declaration"); const Nested nested(*this); const Scoped scoped(*this); Decl* decl = build->beginDeclaration(); }
  : (templateHeader[decl]+ | INSTANTIATION {decl->isInstantiation = true;})?
    (attributes {decl->attributes = $attributes.list;})?
    ( blockDeclaration[decl]
    | conversionFunction[decl]
    | buffer[decl]
    | namespaceDefinition[decl]
    | 'technique' {reader->skipEffectBlock("technique");}
    | ';'
    )
    {build->endDeclaration(decl, first(), $into);}
  ;
  catch [const SyntaxError&] { build->remains(recover(), _localctx->into); }

// After the '{' of a struct, a buffer or a namespace.
restOfMembers[DeclList* into]
@init { expecting("a declaration"); }
  : declaration[$into]* '}'
  ;
  catch [const SyntaxError&] {
    if (!resumesList()) throw;
    passStray(_localctx->into);
    restOfMembers(_localctx->into);
  }

// What may also stand among statements.
blockDeclaration[Decl* decl]
  : typedDeclaration[$decl]
  | usingDeclaration[$decl]
  | staticAssertion[$decl]
  ;

typedDeclaration[Decl* decl]
@init { expecting("a name"); DeclaratorList variables; }
  : type {$decl->type = $type.node;}
    ( ';' {build->typeAlone($decl);}
    | ':' expression ';' {build->padding($decl, $expression.node);}
    | declaredName {variables.push_back(build->declare($declaredName.value, *$type.node)); expecting("';'");}
      ( function[$decl, &variables.back()]
      | variable[&variables.back()]
        (',' declaredName {variables.push_back(build->declare($declaredName.value, *$type.node));}
             variable[&variables.back()])*
        ';' {build->variables($decl, variables);}
      )
    )
  ;

declaredName returns [Name value]
@init { expecting("a name"); reader->checkDeclaredName(); }
  : indirection* name {$value = $name.value; reader->markBindings();}
  ;

indirection
  : ('*' | '&' | '&&') {build->refuseIndirection();}
  ;

variable[Declarator* declarator]
@init { reader->markAttributes(); }
  : nameAttributes[$declarator]*
    (dimensions {$declarator->dimensions = $dimensions.list;})?
    bindings[$declarator]
    ( ':' expression {build->bitField($declarator, $expression.node);}
    | '=' ( initialiser {$declarator->initialiser = $initialiser.node;}
          | 'sampler_state' {reader->skipEffectBlock("sampler state");}
          )
    | '{' {reader->skipEffectBlock("state block");}
    )?
  ;

nameAttributes[Declarator* declarator]
@init { expecting("an attribute"); AttributeList all; }
  : NAME_ATTRIBUTES '[' attribute[&all] (',' attribute[&all])* ']' ']'
    {build->nameAttributes($declarator, all); reader->markAttributes();}
  ;

dimensions returns [List<Expr> list]
@init { const Nested nested(*this); ExprList sizes; }
  : ('[' {sizes.push_back(nullptr);} (expression {sizes.back() = $expression.node;})? ']')+
    {$list = build->dimensions(sizes);}
  ;

initialiser returns [const Expr* node]
@init { expecting("an expression"); }
  : expression {$node = $expression.node;}
  | initialiserList {$node = $initialiserList.node;}
  ;

initialiserList returns [const Expr* node]
@init { const Nested nested(*this); ExprList items; }
  : '{' ( initialiser {items.push_back($initialiser.node);}
          (',' {reader->refuseSecondComma();} (initialiser {items.push_back($initialiser.node);})?)*
        )?
    '}' {$node = build->expression(ExprKind::List, span(), items);}
  ;

bindings[Declarator* declarator]
@init { reader->markBindings(); }
  : ( BINDING_COLON
      ( SEMANTIC_NAME {build->semantic($declarator);}
      | registerBinding[$declarator]
      | packOffset[$declarator]
      | payloadAccess[$declarator]
      )
    | EFFECT_ANNOTATIONS
    )*
  ;

// register(t3), register(space1), register(ps, t3[1], space2)
registerBinding[Declarator* declarator]
@init { WordList words; const Expr* offset = nullptr; }
  : 'register' '(' registerPart[&words, &offset] (',' registerPart[&words, &offset])* ')'
    {build->registerBinding($declarator, words, offset, span());}
  ;

registerPart[WordList* words, ExprSlot offset]
  : word {$words->push_back(&last());} ('[' expression {*$offset = $expression.node;} ']')?
  ;

packOffset[Declarator* declarator]
@init { WordList words; }
  : 'packoffset' '(' word {words.push_back(&last());} ('.' word {words.push_back(&last());})? ')'
    {build->packOffset($declarator, words, span());}
  ;

payloadAccess[Declarator* declarator]
@init { WordList words; }
  : READ_OR_WRITE {words.push_back(&last());} '(' (word {words.push_back(&last());} ','?)* ')'
    {build->payloadAccess($declarator, words, span());}
  ;

function[Decl* decl, Declarator* declarator]
@init { expecting("'{' or ';'"); const Scoped scoped(*this); ParameterList parameters; }
  : '(' {build->enterScope();}
    (parameter[&parameters] (',' parameter[&parameters])*)? ')'
    (MODIFIER_WORD {build->methodModifier($decl);})*
    ('->' type {build->trailingResult($decl, $type.node);})?
    (dimensions {$declarator->dimensions = $dimensions.list;})?
    bindings[$declarator] {build->function($decl, first(), *$declarator, parameters);}
    {if ($decl->type->kind != TypeKind::Auto) reader->passUnwantedBody();}
    (block {$decl->body = $block.node;} | ';')
  ;

parameter[ParameterList* into]
@init { Parameter parameter; }
  : (attributes {parameter.attributes = $attributes.list;})?
    type {parameter = build->parameter(parameter.attributes, $type.node);}
    indirection* (name {parameter.declarator = build->declare($name.value, *$type.node);})?
    variable[&parameter.declarator] {$into->push_back(parameter);}
  ;

conversionFunction[Decl* decl]
@init { Declarator declarator; }
  : 'operator' {declarator = build->conversionName();} conversionType {$decl->type = $conversionType.node;}
    function[$decl, &declarator]
  ;

conversionType returns [Type* node]
@init { expecting("a type"); ModifierList modifiers; }
  : modifier[&modifiers]* name {$node = build->finishType(build->namedType($name.value), modifiers, span());}
  ;

buffer[Decl* decl]
@init { expecting("a declaration"); DeclList members; }
  : ('cbuffer' | 'tbuffer') {build->beginBuffer($decl);} name {build->nameDeclaration($decl, $name.value);}
    bindings[&$decl->declarator] '{' restOfMembers[&members] {$decl->members = build->copy(members);}
  ;

namespaceDefinition[Decl* decl]
@init { expecting("a declaration"); DeclList members; }
  : 'namespace' (name {build->nameDeclaration($decl, $name.value);})? '{' {build->enterNamespace($decl);}
    restOfMembers[&members] {build->endNamespace($decl, members);}
  ;

usingDeclaration[Decl* decl]
@init { expecting("a name"); }
  : 'using'
    ( 'namespace' name {build->usingNamespace($decl, $name.value);}
    | name ( (attributes {$decl->attributes = $attributes.list;})?
             '=' typeId {build->alias($decl, $name.value, $typeId.node);}
           | {build->usingName($decl, $name.value);}
           )
    ) ';'
  ;

staticAssertion[Decl* decl]
  : 'static_assert' '(' expression {build->staticAssertion($decl, $expression.node);}
    (',' strings {$decl->message = *$strings.node->text;})? ')' ';'
  ;

templateHeader[Decl* decl]
@init { TemplateParameterList parameters; }
  : 'template' {build->enterTemplate();} TEMPLATE_OPEN
    (templateParameter[&parameters] (',' templateParameter[&parameters])*)? TEMPLATE_CLOSE
    {build->templateHeader($decl, parameters, span());}
  ;

templateParameter[TemplateParameterList* into]
@init { expecting("a template parameter"); bool isTemplate = false; }
  : ( (innerHeader {isTemplate = true;})? ('typename' | 'class') {$into->push_back(build->templateParameter(nullptr));}
    | conversionType {$into->push_back(build->templateParameter($conversionType.node));}
    )
    (word {build->nameTemplateParameter($into->back(), isTemplate);})?
    ('=' templateArgument {$into->back().fallback = $templateArgument.value;})?
  ;

// Of a parameter that is itself a template. Nothing can refer to its own parameters.
innerHeader
@init { const Nested nested(*this); const Scoped scoped(*this); Decl unused; }
  : templateHeader[&unused]
  ;

attributes returns [AttributeSpan list]
@init { expecting("an attribute"); AttributeList all; }
  : ( '[' ( attribute[&all] (',' attribute[&all])*
          | '[' (attribute[&all] (',' attribute[&all])*)? ']'
          )
      ']'
    )+ {$list = build->copy(all);}
  ;

attribute[AttributeList* into]
@init { ExprList values; }
  : name arguments[&values]? {$into->push_back(build->attribute($name.value, values, span()));}
  ;

// ----------------------------------------------------------------------------------------------------------- Types

type returns [Type* node]
@init { expecting("a type"); ModifierList modifiers; const Token* keyword = nullptr; }
  : modifier[&modifiers]*
    ( TYPE_NAME restOfName {$node = build->namedType($restOfName.value);}
    | ELABORATED {keyword = &last();} name {$node = build->elaboratedType(*keyword, $name.value);}
    | record {$node = build->definedType($record.node);}
    | enumeration {$node = build->definedType($enumeration.node);}
    | 'decltype' '(' nestedExpressions ')' {$node = build->decltypeOf($nestedExpressions.node);}
    | 'auto' {$node = build->autoType();}
    )
    modifier[&modifiers]* {build->finishType($node, modifiers, span());}
  ;

modifier[ModifierList* into]
  : MODIFIER_WORD {$into->push_back(build->modifier());}
  ;

// A type where no name is declared.
typeId returns [Type* node]
  : type {$node = $type.node;} indirection* (dimensions {$node->dimensions = $dimensions.list;})?
  ;

record returns [Decl* node]
@init { expecting("a declaration"); const Nested nested(*this); const Scoped scoped(*this); TypeList bases; DeclList members; }
  : ('struct' | 'class' | 'interface') {$node = build->beginRecord();}
    (attributes {$node->attributes = $attributes.list;})?
    (name {build->nameDeclaration($node, $name.value);})? {build->enterRecord($node);}
    (':' type {build->addBase(bases, $type.node);} (',' type {build->addBase(bases, $type.node);})*)?
    '{' restOfMembers[&members] {build->endRecord($node, bases, members, span());}
  ;

enumeration returns [Decl* node]
@init { const Nested nested(*this); const Scoped scoped(*this); DeclaratorList enumerators; }
  : ('enum' | SCOPED_ENUM) {$node = build->beginEnum();}
    (name {build->nameEnum($node, $name.value);})? (':' type {$node->type = $type.node;})?
    {reader->noMoreUnless(TokenKind::LeftBrace);}
    ( '{' {build->enterEnum(*$node);}
      (enumerator[&enumerators] (',' {reader->refuseSecondComma();} enumerator[&enumerators]?)*)? '}'
      {build->endEnum($node, enumerators, span());}
    | NO_MORE
    )
  ;

enumerator[DeclaratorList* into]
  : name {$into->push_back(build->enumerator($name.value));}
    ('=' expression {$into->back().initialiser = $expression.node;})?
  ;

// ----------------------------------------------------------------------------------------------------------- Names

// Where a name is declared, whatever it meant before does not matter.
word
@init { expecting("a name"); }
  : VALUE_NAME | TYPE_NAME | CONSTRUCTOR
  ;

name returns [Name value]
@init { expecting("a name"); }
  : (VALUE_NAME | TYPE_NAME | CONSTRUCTOR) restOfName {$value = $restOfName.value;}
  ;

// After a name's first word.
restOfName returns [Name value]
  : longName {$value = $longName.value;}
  | {$value = build->plainName();}
  ;

longName returns [Name value]
@init { const Token& firstWord = last(); NamePartList parts{build->namePart()}; }
  : (templateArguments[&parts.back()] | namePart[&parts]) namePart[&parts]* {$value = build->name(firstWord, parts);}
  ;

namePart[NamePartList* into]
  : QUALIFIES VALUE_NAME {$into->push_back(build->namePart());} templateArguments[&$into->back()]?
  ;

templateArguments[NamePart* part]
@init { const Nested nested(*this); TemplateArgumentList all; }
  : TEMPLATE_OPEN
    (templateArgument {all.push_back($templateArgument.value);}
      (',' templateArgument {all.push_back($templateArgument.value);})*)?
    TEMPLATE_CLOSE {build->templateArguments($part, all);}
  ;

templateArgument returns [TemplateArgument value]
@init { expecting("a type or a value"); }
  : typeId {$value.type = $typeId.node;}
  | expression {$value.value = $expression.node;}
  ;

// ------------------------------------------------------------------------------------------------------ Statements

block returns [Stmt* node]
@init { expecting("a statement"); const Scoped scoped(*this); StmtList statements; }
  : '{' {build->enterScope();} restOfBlock[&statements] {$node = build->block(statements, span());}
  ;

restOfBlock[StmtList* into]
@init { expecting("a statement"); }
  : (label[$into] | statement {$into->push_back($statement.node);})* '}'
  ;
  catch [const SyntaxError&] {
    if (!resumesList()) throw;
    _localctx->into->push_back(build->remains(recoverFrom(reader->position())));
    restOfBlock(_localctx->into);
  }

statement returns [Stmt* node]
@init { expecting("a statement"); const Nested nested(*this); const Scoped scoped(*this); AttributeSpan written; }
  : (attributes {written = $attributes.list;})?
    ( simpleStatement {$node = $simpleStatement.node;}
    | block {$node = $block.node;}
    | ifStatement {$node = $ifStatement.node;}
    | forStatement {$node = $forStatement.node;}
    | 'while' {$node = build->enterStatement(StmtKind::While);} '(' condition[$node] ')' body[&$node->body]
    | 'switch' {$node = build->enterStatement(StmtKind::Switch);} '(' condition[$node] ')' body[&$node->body]
    | 'do' {$node = build->statement(StmtKind::DoWhile);} body[&$node->body]
      'while' '(' expressions {$node->expr = $expressions.node;} ')' ';'
    | 'break' ';' {$node = build->statement(StmtKind::Break);}
    | 'continue' ';' {$node = build->statement(StmtKind::Continue);}
    | 'discard' ';' {$node = build->statement(StmtKind::Discard);}
    | 'return' {$node = build->statement(StmtKind::Return);} (expressions {$node->expr = $expressions.node;})? ';'
    )
    {build->endStatement($node, written, span());}
  ;
  catch [const SyntaxError&] { _localctx->node = build->remains(recover()); }

label[StmtList* into]
@init { Stmt* node = nullptr; }
  : ( 'case' expression {node = build->statement(StmtKind::Case, $expression.node);}
    | 'default' {node = build->statement(StmtKind::Default);}
    )
    ':' {build->endStatement(node, {}, span()); $into->push_back(node);}
  ;
  catch [const SyntaxError&] { recover(); }

simpleStatement returns [Stmt* node]
@init { expecting("a statement"); Decl* decl = nullptr; }
  : expressions ';' {$node = build->statement(StmtKind::Expr, $expressions.node);}
  | {decl = build->beginDeclaration();} blockDeclaration[decl] {$node = build->localDeclaration(decl, span());}
  | ';' {$node = build->statement(StmtKind::Empty);}
  ;

// A statement in a scope of its own. With its labels, it becomes a block.
body[StmtSlot into]
@init { expecting("a statement"); const Scoped scoped(*this); build->enterScope(); StmtList labels; }
  : label[&labels]* statement {*$into = build->labelled(labels, $statement.node, span());}
  ;

condition[Stmt* owner]
@init { expecting("an expression"); reader->checkHeader(); Declarator declarator; }
  : expressions {$owner->expr = $expressions.node;}
  | type declaredName {declarator = build->declare($declaredName.value, *$type.node);}
    '=' initialiser {build->conditionVariable($owner, $type.node, declarator, $initialiser.node, span());}
  ;

// A chain of `else if` is a loop here, so that its length is not held to the limit on nesting.
ifStatement returns [Stmt* node]
@init { Stmt* branch = nullptr; const Chained chained(*this); }
  : 'if' {$node = branch = build->enterStatement(StmtKind::If);} '(' condition[branch] ')' body[&branch->body]
    {reader->markElse();}
    (ELSE_IF {branch = build->elseIf(branch);} '(' condition[branch] ')' body[&branch->body]
      {reader->markElse();})*
    ('else' body[&branch->otherwise] | NO_MORE)
  ;

forStatement returns [Stmt* node]
  : 'for' {$node = build->enterStatement(StmtKind::For);}
    '(' {reader->checkHeader();} simpleStatement {$node->setup = $simpleStatement.node; reader->repeatSuppliedEnd();}
    condition[$node]? ';' {reader->repeatSuppliedEnd();}
    (expressions {$node->step = $expressions.node;})? ')' body[&$node->body]
  ;

// ----------------------------------------------------------------------------------------------------- Expressions

expressions returns [const Expr* node]
@init { SourceLocation comma; }
  : expression {$node = $expression.node;}
    (',' {comma = last().location;} expression {$node = build->comma($node, comma, $expression.node);})*
  ;

// The builder groups the operands by the precedences in src/syntax/operators.h.
expression returns [const Expr* node]
@init { OperatorChain chain; }
  : unary {$node = $unary.node;}
    ( ( ( '*' | '/' | '%' | '+' | '-' | '<<' | '<' | '<=' | '>' | '>=' | '==' | '!=' | '&' | '^' | '|' | '&&' | '||'
        | '=' | '+=' | '-=' | '*=' | '/=' | '%=' | '<<=' | '>>=' | '&=' | '|=' | '^=' ) {build->infix(chain, $node);}
      | GREATER_JOINED {build->infix(chain, $node);} '>'
      | '?' {build->infix(chain, $node);} nestedExpressions {chain.back().middle = $nestedExpressions.node;} ':'
      )
      unary {$node = $unary.node;}
    )*
    {$node = build->endChain(chain, $node);}
  ;

nestedExpressions returns [const Expr* node]
@init { const Nested nested(*this); }
  : expressions {$node = $expressions.node;}
  ;

unary returns [const Expr* node]
@init { expecting("an expression"); }
  : primary {$node = $primary.node;} (postfix[$node] {$node = $postfix.node;})*
  | ('+' | '-' | '!' | '~' | '++' | '--' | '*' | '&') nestedUnary {$node = build->prefix(first(), $nestedUnary.node);}
  | '(' ( typeId ')' nestedUnary {$node = build->typed(ExprKind::Cast, span(), $typeId.node, $nestedUnary.node);}
        | nestedExpressions ')' {$node = build->expression(ExprKind::Parentheses, span(), $nestedExpressions.node);}
          (postfix[$node] {$node = $postfix.node;})*
        )
  | 'sizeof' sizeOperand {$node = build->typed(ExprKind::SizeOf, span(), $sizeOperand.ofType, $sizeOperand.ofValue);}
  ;

nestedUnary returns [const Expr* node]
@init { const Nested nested(*this); }
  : unary {$node = $unary.node;}
  ;

sizeOperand returns [const Type* ofType = nullptr, const Expr* ofValue = nullptr]
@init { expecting("an expression"); const Nested nested(*this); }
  : '(' (typeId {$ofType = $typeId.node;} | expressions {$ofValue = $expressions.node;}) ')'
  | primary {$ofValue = $primary.node;} (postfix[$ofValue] {$ofValue = $postfix.node;})*
  ;

primary returns [const Expr* node]
@init { expecting("an expression"); }
  : VALUE_NAME {expecting(nullptr);}
    ( longName {$node = build->nameExpression($longName.value, span());}
    | {$node = build->nameExpression(build->plainName(), last().location);}
    )
  | (NUMBER | CHARACTER_LITERAL) {$node = build->number();}
  | ('true' | 'false') {$node = build->truthValue();}
  | 'this' {$node = build->expression(ExprKind::This, span());}
  | strings {$node = $strings.node;}
  | construction {$node = $construction.node;}
  | 'static_cast' TEMPLATE_OPEN typeId TEMPLATE_CLOSE '(' nestedExpressions ')'
    {$node = build->typed(ExprKind::Cast, span(), $typeId.node, $nestedExpressions.node);}
  ;

strings returns [const Expr* node]
@init { WordList literals; }
  : (STRING_LITERAL {literals.push_back(&last());})+ {$node = build->text(literals);}
  ;

construction returns [const Expr* node]
@init { ExprList values; }
  : CONSTRUCTOR restOfName arguments[&values] {$node = build->construction($restOfName.value, values, span());}
  ;

postfix[const Expr* base] returns [const Expr* node]
@init { expecting("a member's name"); }
  : ('.' | '->') VALUE_NAME restOfName {$node = build->member($base, first(), $restOfName.value);}
  | '[' nestedExpressions ']' {$node = build->index($base, $nestedExpressions.node);}
  | call[$base] {$node = $call.node;}
  | ('++' | '--') {$node = build->postfix($base);}
  ;

call[const Expr* callee] returns [const Expr* node]
@init { ExprList operands{$callee}; }
  : arguments[&operands] {$node = build->call(operands);}
  ;

arguments[ExprList* into]
@init { const Nested nested(*this); }
  : '(' (expression {$into->push_back($expression.node);} (',' expression {$into->push_back($expression.node);})*)? ')'
  ;
