#pragma once

// The types and constants of libclang's C interface that the helper uses. They are the same in
// every release from 14 on, so the build needs none of libclang's files.

#include <array>

namespace fpmatrix::sites {

// NOLINTBEGIN(readability-identifier-naming)

enum CXCursorKind : unsigned {
  CXCursor_UnexposedDecl = 1,
  CXCursor_StructDecl = 2,
  CXCursor_UnionDecl = 3,
  CXCursor_ClassDecl = 4,
  CXCursor_FunctionDecl = 8,
  CXCursor_VarDecl = 9,
  CXCursor_ParmDecl = 10,
  CXCursor_CXXMethod = 21,
  CXCursor_Namespace = 22,
  CXCursor_LinkageSpec = 23,
  CXCursor_Constructor = 24,
  CXCursor_Destructor = 25,
  CXCursor_ConversionFunction = 26,
  CXCursor_FunctionTemplate = 30,
  CXCursor_ClassTemplate = 31,
  CXCursor_ClassTemplatePartialSpecialization = 32,
  CXCursor_UnexposedExpr = 100,
  CXCursor_DeclRefExpr = 101,
  CXCursor_MemberRefExpr = 102,
  CXCursor_CallExpr = 103,
  CXCursor_IntegerLiteral = 106,
  CXCursor_FloatingLiteral = 107,
  CXCursor_ParenExpr = 111,
  CXCursor_UnaryOperator = 112,
  CXCursor_ArraySubscriptExpr = 113,
  CXCursor_BinaryOperator = 114,
  CXCursor_CompoundAssignOperator = 115,
  CXCursor_ConditionalOperator = 116,
  CXCursor_CStyleCastExpr = 117,
  CXCursor_InitListExpr = 119,
  CXCursor_StmtExpr = 121,
  CXCursor_CXXStaticCastExpr = 124,
  CXCursor_CXXFunctionalCastExpr = 128,
  CXCursor_UnaryExpr = 136,
  CXCursor_LambdaExpr = 144,
  CXCursor_LabelStmt = 201,
  CXCursor_CompoundStmt = 202,
  CXCursor_CaseStmt = 203,
  CXCursor_DefaultStmt = 204,
  CXCursor_IfStmt = 205,
  CXCursor_WhileStmt = 207,
  CXCursor_DoStmt = 208,
  CXCursor_ForStmt = 209,
  CXCursor_ReturnStmt = 214,
  CXCursor_AsmStmt = 215,
  CXCursor_CXXForRangeStmt = 225,
  CXCursor_DeclStmt = 231,
  CXCursor_AnnotateAttr = 406,
  CXCursor_MacroDefinition = 501,
  CXCursor_MacroExpansion = 502,
  CXCursor_InclusionDirective = 503,
};

enum CXTypeKind : unsigned {
  CXType_Invalid = 0,
  CXType_Void = 2,
  CXType_Bool = 3,
  CXType_Int = 17,
  CXType_LongLong = 19,
  CXType_Int128 = 20,
  CXType_Float = 21,
  CXType_Double = 22,
  CXType_LongDouble = 23,
  CXType_Float128 = 30,
  CXType_Complex = 100,
  CXType_Pointer = 101,
  CXType_LValueReference = 103,
  CXType_Record = 105,
  CXType_Enum = 106,
};

enum : unsigned {
  CXChildVisit_Continue = 1,
  CXDiagnostic_DisplaySourceLocation = 1,
  CXDiagnostic_Error = 3,
  CXPrintingPolicy_SuppressInitializers = 6,
  CXPrintingPolicy_TerseOutput = 17,
  CXToken_Comment = 4,
  CXTranslationUnit_DetailedPreprocessingRecord = 1,
  CXTranslationUnit_KeepGoing = 512,
  CX_SC_Register = 7,
};

// NOLINTEND(readability-identifier-naming)

struct CXTranslationUnitImpl;
using CXTranslationUnit = CXTranslationUnitImpl*;
using CXClientData = void*;
using CXDiagnostic = void*;
using CXEvalResult = void*;
using CXFile = void*;
using CXIndex = void*;
using CXPrintingPolicy = void*;

/// A value that only libclang looks into. It is passed by value, so its size must be right.
template <int words, class Tag>
struct Opaque {
  std::array<void*, words> content;
};

using CXString = Opaque<2, struct StringTag>;
using CXSourceLocation = Opaque<3, struct LocationTag>;
using CXSourceRange = Opaque<3, struct RangeTag>;
using CXToken = Opaque<3, struct TokenTag>;

struct CXCursor {
  CXCursorKind kind;
  int more;
  std::array<const void*, 3> data;  ///< For a declaration, the first identifies it.
};

struct CXType {
  CXTypeKind kind;
  std::array<void*, 2> content;
};

struct CXUnsavedFile {
  const char* path;
  const char* text;
  unsigned long size;
};

using CXCursorVisitor = unsigned (*)(CXCursor, CXCursor, CXClientData);
using CXInclusionVisitor = void (*)(CXFile, CXSourceLocation*, unsigned, CXClientData);

}  // namespace fpmatrix::sites
