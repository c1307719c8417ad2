/* Marks: what one pass tells a later one about a function or a parameter. Each is a string
 * attribute "weir-KEY"="VALUE", so it survives being written to a .ll file and read back. */
#ifndef WEIR_MARKS_H
#define WEIR_MARKS_H

#include <llvm-c/Types.h>
#include <stdint.h>

void weir_mark(LLVMValueRef holder, const char *key, const char *text);
void weir_mark_number(LLVMValueRef holder, const char *key, uint64_t number);
void weir_unmark(LLVMValueRef holder, const char *key);

/* These take any value, and give NULL and 0 if it has no such mark. */
const char *weir_marked(LLVMValueRef holder, const char *key);
uint64_t weir_marked_number(LLVMValueRef holder, const char *key);

/* Gives a function or a parameter all the string attributes of another. */
void weir_copy_marks(LLVMValueRef to, LLVMValueRef from);

#endif
