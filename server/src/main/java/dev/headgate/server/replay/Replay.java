package dev.headgate.server.replay;

import dev.headgate.annotations.By;
import dev.headgate.config.Settings;
import dev.headgate.internal.config.ConfigFile;
import dev.headgate.internal.rule.Conditions;
import dev.headgate.internal.syntax.Dimensions;
import dev.headgate.internal.syntax.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Streams one access log through the rules of a file, and reports what they would have done. */
public final class Replay {
    private static final int LINES_PER_PROGRESS = 1 << 14;
    private static final int UNREADABLE_SHOWN = 10;

    /**
     * What the command line chooses.
     *
     * @param top how many keys to list for each rule
     * @param bufferBytes the room for putting lines in order
     * @param fields the members of a JSON line, by the part of a request that each holds
     */
    public record ReplayOptions(int top, long bufferBytes, Map<String, String> fields) {}

    private final ConfigFile config;
    private final int top;
    private final Consumer<String> onUnreadable;
    private final LongConsumer onProgress;
    private final LogFormat common = new CommonFormat();
    private final LogFormat json;
    private final Reorder buffer;
    private final List<String> firstUnreadable = new ArrayList<>();
    private @Nullable Rerun rerun;
    private long unreadable;
    private long late;
    private long firstLateLine;
    private long addressless;
    private long firstAddresslessLine;

    /**
     * @param onUnreadable is told the place and cause of every line that cannot be read
     * @param onProgress is told now and then how many lines have been read
     */
    public Replay(ConfigFile config, ReplayOptions options, Consumer<String> onUnreadable, LongConsumer onProgress) {
        this.config = config;
        this.top = options.top;
        this.onUnreadable = onUnreadable;
        this.onProgress = onProgress;
        String user = config.settings().dimensions().getOrDefault(By.USER, Settings.PRINCIPAL);
        this.json = new JsonFormat(new JsonFields(options.fields, user));
        this.buffer = new Reorder(options.bufferBytes, this::decide);
    }

    /** Reads the log to its end, and returns how many lines it has. */
    public long read(InputStream log) throws IOException {
        LineReader lines = new LineReader(log);
        for (String line = lines.next(); line != null; line = lines.next()) {
            take(line, lines.number());
            if (lines.number() % LINES_PER_PROGRESS == 0) {
                onProgress.accept(lines.number());
            }
        }
        buffer.drain();
        return lines.number();
    }

    /** Ends the replay with its report. Returns why that has no figures, or null if it has. */
    public @Nullable String report(PrintWriter out) {
        ReplayResult report = new ReplayResult(out, this::isLogged);
        if (rerun != null && late == 0) {
            report.results(rerun);
        }
        if (addressless > 0) {
            report.note(
                    "Lines whose client is no IP address: %,d, from line %,d on. Rules by ip may have counted"
                            + " them as one client.",
                    addressless, firstAddresslessLine);
        }
        report.unreadable(unreadable, firstUnreadable);
        if (late > 0) {
            return String.format(
                    Locale.ROOT,
                    "is too far out of order for any figure to be right. Lines that came too late to be put in their"
                            + " place: %,d, from line %,d on. Raise --buffer, or sort the log by time",
                    late,
                    firstLateLine);
        }
        return rerun == null ? "has no line in the common, combined or JSON Lines format" : null;
    }

    private void take(String line, long number) {
        if (line.length() > LineReader.LONGEST) {
            skip(line, number, "longer than " + LineReader.LONGEST + " bytes");
            return;
        }
        for (String rest = line; !rest.isBlank(); ) {
            LogFormat format = rest.stripLeading().startsWith("{") ? json : common;
            String first = rest.substring(0, format.endOfFirst(rest));
            rest = LineReader.withoutMark(rest.substring(first.length()));
            try {
                LogLine entry = format.parse(first);
                if (!entry.hasAddress() && addressless++ == 0) {
                    firstAddresslessLine = number;
                }
                if (!buffer.add(entry, first.length()) && late++ == 0) {
                    firstLateLine = number;
                }
            } catch (LogFormat.Unreadable e) {
                skip(first, number, String.valueOf(e.getMessage()));
            }
        }
    }

    private void skip(String text, long number, String cause) {
        String located = "line " + number + ": " + cause + ": " + Words.quote(text);
        onUnreadable.accept(located);
        if (unreadable++ < UNREADABLE_SHOWN) {
            firstUnreadable.add(located);
        }
    }

    private void decide(LogLine entry) {
        if (rerun == null) {
            rerun = new Rerun(config, entry.epochNanos(), top, this::holdsUser);
        }
        rerun.decide(entry);
    }

    /** A JSON line's user is read from the right header already, unless the user has named another member. */
    private boolean holdsUser(String source) {
        return source.startsWith(By.HEADER) ? common.hasHeader(source.substring(By.HEADER.length())) : isLogged(source);
    }

    /** Whether the log has this source of a dimension, or this term of a condition. */
    private boolean isLogged(String source) {
        if (source.startsWith(By.HEADER)) {
            return hasHeader(source.substring(By.HEADER.length()));
        }
        if (source.equals(By.HOST) || source.equals(Conditions.HOSTS)) {
            return hasHeader("Host");
        }
        return source.startsWith(By.COOKIE)
                ? hasHeader("Cookie")
                : !source.startsWith(By.CLAIM) && !Dimensions.isInBody(source) && !source.equals(Conditions.ROLES);
    }

    private boolean hasHeader(String name) {
        return common.hasHeader(name) || json.hasHeader(name);
    }
}
