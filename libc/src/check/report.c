/* Writes a report twice: for people, in the shape of the compiler's diagnostics, and for the emulator's --report. */
#include "check/check.h"
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

/* No kernel has this descriptor. emu/observers/findings.py says what the emulator expects on it. */
enum { FINDINGS_DESCRIPTOR = -1996 };
enum { LONGEST_TEXT = 512, TEXT_COUNT = 32, MOST_CALLERS = 12 };

static struct page {
    char text[1 << 14];
    size_t length;
} shown, finding;

static int reporting;

static void add(struct page *page, const char *format, ...)
{
    size_t room = sizeof page->text - page->length;
    va_list arguments;
    va_start(arguments, format);
    page->length += smaller(vsnprintf(page->text + page->length, room, format, arguments), room - 1);
    va_end(arguments);
}

static const char *formatted(const char *format, va_list arguments)
{
    static _Thread_local unsigned turn;
    static char texts[TEXT_COUNT][LONGEST_TEXT];
    char *text = texts[turn++ % TEXT_COUNT];
    vsnprintf(text, LONGEST_TEXT, format, arguments);
    return text;
}

/* Declares `text`, made from the function's format and what follows it. */
#define FORMAT_TEXT(format) \
    va_list arguments; \
    va_start(arguments, format); \
    const char *text = formatted(format, arguments); \
    va_end(arguments)

const char *__check_text(const char *format, ...)
{
    FORMAT_TEXT(format);
    return text;
}

const char *__check_bytes(size_t count)
{
    return __check_text("%zu byte%s", count, count == 1 ? "" : "s");
}

static void show_at(const struct site *site, const char *severity, const char *text)
{
    if (!site || !site->line) {
        add(&shown, "%s: %s\n", severity, text);
        return;
    }
    add(&shown, "%s:%u:%u: %s: %s\n", TEXT(site, path), site->line, site->column, severity, text);
    const char *excerpt = TEXT(site, excerpt);
    if (!site->underline_width)
        return;
    int margin = strcspn(excerpt, "|");
    add(&shown, "%s\n%*s|%*s", excerpt, margin, "", site->underline_start - margin, "^");
    for (int column = 1; column < site->underline_width; column++)
        add(&shown, "~");
    add(&shown, "\n");
}

static void add_frame(const struct site *site)
{
    add(&finding, "\t%u\t%s\t%s\n", site->line, TEXT(site, function), TEXT(site, path));
}

void __check_report(const char *kind, const struct site *site, const char *format, ...)
{
    lock(&reporting); /* another thread's mistake waits here for the end of the program */
    FORMAT_TEXT(format);
    show_at(site, "error", text);
    if (site) {
        add(&finding, "%s\n%s\n%u\n%s\n%s\n", kind, TEXT(site, path), site->line, TEXT(site, function), text);
        add_frame(site);
    } else {
        add(&finding, "%s\n\n\n\n%s\n", kind, text);
    }
}

void __check_note(const char *format, ...)
{
    FORMAT_TEXT(format);
    add(&shown, "      note: %s\n", text);
    add(&finding, "%s\n", text);
}

void __check_note_at(const struct site *site, const char *format, ...)
{
    FORMAT_TEXT(format);
    if (site && site->line) {
        show_at(site, "note", text);
        add(&finding, "%s:%u: %s\n", TEXT(site, path), site->line, text);
    }
}

/* Says where a call was made, once for a run of calls from the same place. */
static void note_caller(const struct site *site, size_t times)
{
    const char *repeats = times > 1 ? __check_text(", %zu times", times) : "";
    __check_note("called from %s (%s:%u)%s", TEXT(site, function), TEXT(site, path), site->line, repeats);
}

static void note_past_callers(const struct trace *trace, bool is_main_stack)
{
    for (int depth = 1; depth < TRACE_DEPTH && trace->sites[depth]; depth++) {
        if (depth == 1 || trace->sites[depth] != trace->sites[depth - 1])
            note_caller(trace->sites[depth], 1);
        if (is_main_stack)
            add_frame(trace->sites[depth]);
    }
}

void __check_note_trace(const struct trace *trace, const char *what)
{
    __check_note_at(trace->sites[0], "%s", what);
    note_past_callers(trace, false);
}

void __check_note_callers(const struct trace *trace)
{
    if (trace) {
        note_past_callers(trace, true);
        return;
    }
    const struct frame *frame = __check_frame->caller;
    for (int count = 0; frame && frame->caller && count < MOST_CALLERS; count++) {
        const struct site *site = frame->site;
        size_t times = 0;
        for (; frame->caller && frame->site == site; frame = frame->caller)
            times++;
        note_caller(site, times);
        add_frame(site);
    }
}

void __check_end_report(void)
{
    fflush(stdout); /* what the program printed before the mistake comes before the report */
    sys(SYS_write, STDERR_FILENO, shown.text, shown.length);
    sys(SYS_write, FINDINGS_DESCRIPTOR, finding.text, finding.length);
    shown.length = finding.length = 0;
    unlock(&reporting);
}

void __check_stop(const char *fix, ...)
{
    FORMAT_TEXT(fix);
    __check_note("%s", text);
    __threaded = false; /* so that the lock stays taken, and no stream's lock is waited for */
    __check_end_report();
    _exit(1);
}
