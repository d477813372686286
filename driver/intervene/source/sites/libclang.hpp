#pragma once

// The functions of libclang that the helper calls. They are found at run time, so that any release
// will do.

#include <cstddef>
#include <string>
#include <type_traits>

#include "driver/intervene/source/sites/libclang_types.hpp"

namespace fpmatrix::sites {

#define FPMATRIX_LIBCLANG_FUNCTIONS(X)                                                           \
  X(clang_CXXMethod_isConst, unsigned(CXCursor))                                                 \
  X(clang_Cursor_Evaluate, CXEvalResult(CXCursor))                                               \
  X(clang_Cursor_getMangling, CXString(CXCursor))                                                \
  X(clang_Cursor_getNumArguments, int(CXCursor))                                                 \
  X(clang_Cursor_getStorageClass, unsigned(CXCursor))                                            \
  X(clang_Cursor_getVarDeclInitializer, CXCursor(CXCursor))                                      \
  X(clang_Cursor_hasVarDeclGlobalStorage, int(CXCursor))                                         \
  X(clang_Cursor_isBitField, unsigned(CXCursor))                                                 \
  X(clang_Cursor_isNull, int(CXCursor))                                                          \
  X(clang_EvalResult_dispose, void(CXEvalResult))                                                \
  X(clang_EvalResult_getAsDouble, double(CXEvalResult))                                          \
  X(clang_EvalResult_getAsLongLong, long long(CXEvalResult))                                     \
  X(clang_Location_isInSystemHeader, int(CXSourceLocation))                                      \
  X(clang_PrintingPolicy_dispose, void(CXPrintingPolicy))                                        \
  X(clang_PrintingPolicy_setProperty, void(CXPrintingPolicy, unsigned, unsigned))                \
  X(clang_Type_getNumTemplateArguments, int(CXType))                                             \
  X(clang_Type_getSizeOf, long long(CXType))                                                     \
  X(clang_Type_getTemplateArgumentAsType, CXType(CXType, unsigned))                              \
  X(clang_createIndex, CXIndex(int, int))                                                        \
  X(clang_disposeDiagnostic, void(CXDiagnostic))                                                 \
  X(clang_disposeIndex, void(CXIndex))                                                           \
  X(clang_disposeString, void(CXString))                                                         \
  X(clang_disposeTokens, void(CXTranslationUnit, CXToken*, unsigned))                            \
  X(clang_disposeTranslationUnit, void(CXTranslationUnit))                                       \
  X(clang_formatDiagnostic, CXString(CXDiagnostic, unsigned))                                    \
  X(clang_getArgType, CXType(CXType, unsigned))                                                  \
  X(clang_getCString, const char*(CXString))                                                     \
  X(clang_getCanonicalType, CXType(CXType))                                                      \
  X(clang_getClangVersion, CXString())                                                           \
  X(clang_getCursorDefinition, CXCursor(CXCursor))                                               \
  X(clang_getCursorExtent, CXSourceRange(CXCursor))                                              \
  X(clang_getCursorLocation, CXSourceLocation(CXCursor))                                         \
  X(clang_getCursorPrettyPrinted, CXString(CXCursor, CXPrintingPolicy))                          \
  X(clang_getCursorPrintingPolicy, CXPrintingPolicy(CXCursor))                                   \
  X(clang_getCursorReferenced, CXCursor(CXCursor))                                               \
  X(clang_getCursorSemanticParent, CXCursor(CXCursor))                                           \
  X(clang_getCursorSpelling, CXString(CXCursor))                                                 \
  X(clang_getCursorType, CXType(CXCursor))                                                       \
  X(clang_getDiagnostic, CXDiagnostic(CXTranslationUnit, unsigned))                              \
  X(clang_getDiagnosticLocation, CXSourceLocation(CXDiagnostic))                                 \
  X(clang_getDiagnosticSeverity, unsigned(CXDiagnostic))                                         \
  X(clang_getElementType, CXType(CXType))                                                        \
  X(clang_getFileContents, const char*(CXTranslationUnit, CXFile, std::size_t*))                 \
  X(clang_getFileLocation, void(CXSourceLocation, CXFile*, unsigned*, unsigned*, unsigned*))     \
  X(clang_getFileName, CXString(CXFile))                                                         \
  X(clang_getIncludedFile, CXFile(CXCursor))                                                     \
  X(clang_getInclusions, void(CXTranslationUnit, CXInclusionVisitor, CXClientData))              \
  X(clang_getLocationForOffset, CXSourceLocation(CXTranslationUnit, CXFile, unsigned))           \
  X(clang_getNumDiagnostics, unsigned(CXTranslationUnit))                                        \
  X(clang_getPointeeType, CXType(CXType))                                                        \
  X(clang_getRangeEnd, CXSourceLocation(CXSourceRange))                                          \
  X(clang_getRangeStart, CXSourceLocation(CXSourceRange))                                        \
  X(clang_getResultType, CXType(CXType))                                                         \
  X(clang_getSpecializedCursorTemplate, CXCursor(CXCursor))                                      \
  X(clang_getTokenExtent, CXSourceRange(CXTranslationUnit, CXToken))                             \
  X(clang_getTokenKind, unsigned(CXToken))                                                       \
  X(clang_getTokenSpelling, CXString(CXTranslationUnit, CXToken))                                \
  X(clang_getTranslationUnitCursor, CXCursor(CXTranslationUnit))                                 \
  X(clang_getTypeDeclaration, CXCursor(CXType))                                                  \
  X(clang_getTypeSpelling, CXString(CXType))                                                     \
  X(clang_isConstQualifiedType, unsigned(CXType))                                                \
  X(clang_isDeclaration, unsigned(CXCursorKind))                                                 \
  X(clang_isExpression, unsigned(CXCursorKind))                                                  \
  X(clang_isPreprocessing, unsigned(CXCursorKind))                                               \
  X(clang_isStatement, unsigned(CXCursorKind))                                                   \
  X(clang_isVolatileQualifiedType, unsigned(CXType))                                             \
  X(clang_parseTranslationUnit, CXTranslationUnit(CXIndex, const char*, const char* const*, int, \
                                                  CXUnsavedFile*, unsigned, unsigned))           \
  X(clang_tokenize, void(CXTranslationUnit, CXSourceRange, CXToken**, unsigned*))                \
  X(clang_visitChildren, unsigned(CXCursor, CXCursorVisitor, CXClientData))

#define FPMATRIX_DECLARE(name, signature) inline std::add_pointer_t<signature> name = nullptr;
FPMATRIX_LIBCLANG_FUNCTIONS(FPMATRIX_DECLARE)  // NOLINT(readability-identifier-naming)
#undef FPMATRIX_DECLARE

/// Loads the library and sets the pointers above. Throws Error if it does not load or lacks one.
void load_libclang(const std::string& file);

}  // namespace fpmatrix::sites
