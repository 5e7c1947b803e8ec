/* A text file in which some lines are changed, while every other byte stays as it is. A changed
 * line keeps the file's encoding and line ending. */
#ifndef TICKLAB_TEXT_DOCUMENT_H
#define TICKLAB_TEXT_DOCUMENT_H

#include "ticklab/text/lines.h"

typedef struct Document Document;

/* The source's bytes must outlive the document. */
Document *document_open(Source source);
void document_close(Document *document);

/* Lines count from 1, and keep their numbers through all changes. */
uint32_t document_line_count(const Document *document);
/* Returns that line in UTF-8, with any change. The string lasts until the next call. */
const char *document_line(Document *document, uint32_t number);
/* Returns that line in UTF-8 for the caller to change. The caller may put several lines there, with
 * \n between them, or leave it empty to remove the line. */
Text *document_edit(Document *document, uint32_t number);
/* Returns the text that goes after the last line. The caller adds lines that each end in \n. */
Text *document_tail(Document *document);

/* Adds the bytes of the changed file. */
void document_write(const Document *document, Text *out);

#endif
