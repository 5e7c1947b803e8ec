/* Keeps the changes to a file's lines, and writes the file again with only those lines changed. */
#include "ticklab/text/document.h"

#include <string.h>

typedef struct {
    size_t start; /* its offset in the reader's bytes */
    bool is_changed;
    Text replacement; /* empty if the line is removed */
} DocumentLine;

struct Document {
    Lines reader;
    Source original;
    ARRAY_OF(DocumentLine) lines; /* and one more, which starts at the end */
    Text tail;
    Text last_read; /* what document_line last returned */
    bool is_narrow; /* it has a line in NARROW_ENCODING */
    bool is_changed;
};

typedef struct {
    const char *start;
    size_t length, ending_length;
} LineBytes;

static LineBytes bytes_of(const Document *document, uint32_t number) {
    const size_t start = document->lines.items[number - 1].start;
    const size_t whole = document->lines.items[number].start - start;
    LineBytes bytes = {document->reader.source.bytes + start, whole, 0};
    while (bytes.length > 0 && strchr("\r\n", bytes.start[bytes.length - 1])) {
        bytes.length--;
    }
    bytes.ending_length = whole - bytes.length;
    return bytes;
}

Document *document_open(Source source) {
    Document *const document = memory_alloc(1, sizeof *document);
    Lines *const reader = &document->reader;
    document->original = source;
    *reader = lines_open(source);
    ARRAY_PUSH(document->lines, (DocumentLine){.start = reader->next.offset});
    Text *const line = &document->last_read;
    while (lines_next(reader, line) != LINE_NONE) {
        const size_t next = reader->next.offset;
        const size_t end = reader->source.length;
        ARRAY_PUSH(document->lines, (DocumentLine){.start = next < end ? next : end});
        document->is_narrow |= line->length > bytes_of(document, reader->next.number).length;
    }
    return document;
}

void document_close(Document *document) {
    lines_close(&document->reader);
    for (size_t i = 0; i < document->lines.count; i++) {
        text_free(&document->lines.items[i].replacement);
    }
    text_free(&document->tail);
    text_free(&document->last_read);
    FREE_ALL(document->lines.items, document);
}

uint32_t document_line_count(const Document *document) {
    return (uint32_t)document->lines.count - 1;
}

const char *document_line(Document *document, uint32_t number) {
    const DocumentLine *const entry = &document->lines.items[number - 1];
    if (entry->is_changed) {
        return text_string(&entry->replacement);
    }
    document->reader.next = (LinePosition){entry->start, number - 1};
    lines_next(&document->reader, &document->last_read);
    return text_string(&document->last_read);
}

Text *document_edit(Document *document, uint32_t number) {
    DocumentLine *const entry = &document->lines.items[number - 1];
    if (!entry->is_changed) {
        text_add(&entry->replacement, document_line(document, number));
        entry->is_changed = document->is_changed = true;
    }
    return &entry->replacement;
}

Text *document_tail(Document *document) {
    return &document->tail;
}

/* New lines end in the same way as the file's first line. */
static void add_usual_ending(const Document *document, Text *out) {
    const LineBytes first =
        document_line_count(document) > 0 ? bytes_of(document, 1) : (LineBytes){0};
    if (first.ending_length > 0) {
        text_add_bytes(out, first.start + first.length, first.ending_length);
    } else {
        text_add(out, "\n");
    }
}

/* A line that Windows-1252 cannot hold stays in UTF-8. That reads back correctly, since the
 * encoding is detected for each line. */
static void add_new_lines(const Document *document, const char *lines, Text *out) {
    Text line = {0};
    Text narrow = {0};
    for (bool has_more = true; has_more; lines += line.length + has_more) {
        text_clear(&line);
        text_clear(&narrow);
        text_add_bytes(&line, lines, strcspn(lines, "\n"));
        const bool is_narrow = document->is_narrow && lines_encode(&narrow, NARROW_ENCODING, &line);
        text_add(out, text_string(is_narrow ? &narrow : &line));
        has_more = lines[line.length] != '\0';
        if (has_more) {
            add_usual_ending(document, out);
        }
    }
    text_free(&line);
    text_free(&narrow);
}

static void add_all_lines(const Document *document, Text *out) {
    const size_t byte_order_mark = document->lines.items[0].start;
    bool ends_a_line = true;
    text_add_bytes(out, document->reader.source.bytes, byte_order_mark);
    for (uint32_t number = 1; number <= document_line_count(document); number++) {
        const DocumentLine *const entry = &document->lines.items[number - 1];
        const LineBytes bytes = bytes_of(document, number);
        if (!entry->is_changed) {
            text_add_bytes(out, bytes.start, bytes.length);
        } else if (entry->replacement.length > 0) {
            add_new_lines(document, entry->replacement.bytes, out);
        } else {
            continue;
        }
        text_add_bytes(out, bytes.start + bytes.length, bytes.ending_length);
        ends_a_line = bytes.ending_length > 0;
    }
    if (document->tail.length > 0 && !ends_a_line) {
        add_usual_ending(document, out);
    }
    add_new_lines(document, text_string(&document->tail), out);
}

void document_write(const Document *document, Text *out) {
    if (!document->is_changed && document->tail.length == 0) {
        text_add_bytes(out, document->original.bytes, document->original.length);
    } else if (document->reader.wide_encoding) {
        Text utf8 = {0};
        add_all_lines(document, &utf8);
        lines_encode(out, document->reader.wide_encoding, &utf8);
        text_free(&utf8);
    } else {
        add_all_lines(document, out);
    }
}
