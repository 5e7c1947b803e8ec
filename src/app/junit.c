/* Writes the results as JUnit XML, which CI services show as a list of tests. */
#include "outputs.h"
#include "ticklab/term/signals.h"
#include "ticklab/text/xml.h"

static void add_totals(Text *out, const Report *report) {
    size_t counts[STATUS_BAD_INPUT + 1] = {0};
    RealTime length = 0;
    for (size_t i = 0; i < report->cases.count; i++) {
        counts[report->cases.items[i].status]++;
        length += report->cases.items[i].length;
    }
    text_format(
        out, " name=\"ticklab\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\">\n",
        report->cases.count, counts[STATUS_FAILED], counts[STATUS_BAD_INPUT], real_seconds(length));
}

/* Its message is the last line that is not indented, since warnings come before the cause. */
static void add_failure(Text *out, const TestCase *test) {
    const char *const element = test->status == STATUS_FAILED ? "failure" : "error";
    Text body = {0};
    Text line = {0};
    Text message = {0};
    for (const char *rest = text_string(&test->details); *rest;) {
        const size_t length = strcspn(rest, "\n");
        Text *const kept = length > 0 && *rest != ' ' ? &message : &line;
        text_clear(kept);
        text_add_bytes(kept, rest, length);
        xml_add_text(&body, text_string(kept));
        text_add(&body, "\n");
        rest += length + (rest[length] == '\n');
    }
    text_format(out, "      <%s", element);
    xml_add_attribute(out, "message", text_string(&message));
    text_format(out, ">%s</%s>\n", text_string(&body), element);
    text_free(&body);
    text_free(&line);
    text_free(&message);
}

static void add_case(Text *out, const TestCase *test) {
    Text name = {0};
    text_format(&name, test->part.length > 0 ? "%s [%s]" : "%s", text_string(&test->name),
                text_string(&test->part));
    text_add(out, "    <testcase");
    xml_add_attribute(out, "classname", text_string(&test->name));
    xml_add_attribute(out, "name", text_string(&name));
    text_format(out, " time=\"%.3f\"%s>\n", real_seconds(test->length),
                test->status == STATUS_OK ? "/" : "");
    if (test->status != STATUS_OK) {
        add_failure(out, test);
        text_add(out, "    </testcase>\n");
    }
    text_free(&name);
}

void outputs_write_junit(Report *report) {
    if (!report->options->junit) {
        return;
    }
    Status worst = STATUS_OK;
    for (size_t i = 0; i < report->cases.count; i++) {
        worst = report->cases.items[i].status > worst ? report->cases.items[i].status : worst;
    }
    /* An error that belongs to no test must not leave a report in which all have passed. */
    if (report->status > worst || signals_ending() != 0) {
        const Text *const messages = &report->messages.text;
        report_add_case(
            report, "the command line", "", STATUS_BAD_INPUT,
            messages->length > 0 ? messages->bytes : "the run did not finish; see its messages", 0);
    }
    Text xml = {0};
    text_add(&xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites");
    add_totals(&xml, report);
    text_add(&xml, "  <testsuite");
    add_totals(&xml, report);
    for (size_t i = 0; i < report->cases.count; i++) {
        add_case(&xml, &report->cases.items[i]);
    }
    text_add(&xml, "  </testsuite>\n</testsuites>\n");
    outputs_write_pending(report, report->options->junit, &xml);
}
