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
/* Replaces `line` with that line in UTF-8, as it is after any change. */
void document_read(Document *document, uint32_t number, Text *line);
/* `lines` is UTF-8, with \n between several. If it is NULL, the line is removed. */
void document_replace(Document *document, uint32_t number, const char *lines);
void document_append(Document *document, const char *line);

/* Adds the bytes of the changed file. */
void document_write(const Document *document, Text *out);

#endif
