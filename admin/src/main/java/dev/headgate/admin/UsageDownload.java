package dev.headgate.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.Operations;
import dev.headgate.fleet.PeriodUsage;
import dev.headgate.internal.live.Json;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Every key's usage of a rule, sent as it is read. */
record UsageDownload(Stream<PeriodUsage> usage, boolean csv) {
    /** What a spreadsheet may take for a formula, a number, a truth value or a date. */
    private static final Pattern NOT_TEXT = Pattern.compile(
            "(?is)\\P{L}.*|true|false|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}[ ./-]{0,2}\\d.*");

    static UsageDownload of(Operations operations, HttpServletRequest request) {
        String rule = request.getParameter("rule");
        if (rule == null) {
            throw new Problem(400, "rule is missing");
        }
        boolean previous = isSecond(request, "period", "current", "previous");
        boolean csv = isSecond(request, "format", "jsonl", "csv");
        return new UsageDownload(
                operations.usageByKey(rule, previous ? PeriodUsage.Which.PREVIOUS : PeriodUsage.Which.CURRENT), csv);
    }

    private static boolean isSecond(HttpServletRequest request, String name, String first, String second) {
        String given =
                Objects.requireNonNullElse(request.getParameter(name), first).toLowerCase(Locale.ROOT);
        if (!List.of(first, second).contains(given)) {
            throw new Problem(400, name + " must be " + first + " or " + second);
        }
        return given.equals(second);
    }

    /** A failure after the first key breaks the response off, so that nobody bills by half of it. */
    void send(HttpServletResponse response) throws IOException {
        try (usage) {
            Iterator<PeriodUsage> rows = usage.iterator();
            boolean more = rows.hasNext();
            response.setContentType((csv ? "text/csv" : "application/jsonl") + "; charset=utf-8");
            Writer out = new BufferedWriter(new OutputStreamWriter(response.getOutputStream(), UTF_8));
            // Without the byte order mark, Excel does not read UTF-8.
            out.write(csv ? "\uFEFFkey,start,end,used\r\n" : "");
            try {
                for (; more; more = rows.hasNext()) {
                    PeriodUsage row = rows.next();
                    out.write(csv ? csvLine(row) : Json.write(row) + "\n");
                }
            } catch (RuntimeException e) {
                throw new IOException("The usage could not be read to its end", e);
            }
            out.flush();
        }
    }

    private static String csvLine(PeriodUsage row) {
        String text = NOT_TEXT.matcher(row.key()).matches() ? "'" + row.key() : row.key();
        return '"' + text.replace("\"", "\"\"") + "\"," + row.start() + ',' + row.end() + ',' + row.used() + "\r\n";
    }
}
