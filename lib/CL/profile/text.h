/* Texts for the profile. Each result is to be freed, and NULL if memory ran out. */
#ifndef WEIR_PROFILE_TEXT_H
#define WEIR_PROFILE_TEXT_H

/* With a question mark for each control character, and each byte that is not of UTF-8. */
char *weir_printable(const char *text);

/* The inside of a JSON string, from lines of printable text. Passes NULL through. */
char *weir_escaped(const char *text);

/* From what the compiler says of a kernel, the lines on what is slow, each of them printable. */
char *weir_slow_remarks(const char *explanation);

#endif
