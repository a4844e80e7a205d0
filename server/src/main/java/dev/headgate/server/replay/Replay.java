package dev.headgate.server.replay;

import dev.headgate.internal.config.ConfigFile;
import dev.headgate.internal.syntax.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Streams one access log through the rules of a file, and reports what they would have done. */
public final class Replay {
    private static final int LINES_PER_PROGRESS = 1 << 14;
    private static final int UNREADABLE_SHOWN = 10;
    /** Servers that stamp a request's start log it at its end, so small steps back are normal. */
    private static final long LATE_SECONDS = 60;

    private final ConfigFile config;
    private final int top;
    private final Consumer<String> onUnreadable;
    private final LongConsumer onProgress;
    private final List<String> firstUnreadable = new ArrayList<>();
    private @Nullable Rerun rerun;
    private long firstSecond;
    private long requests;
    private long unreadable;
    private long late;
    private long firstLateLine;
    private long addressless;
    private long firstAddresslessLine;

    /**
     * @param top how many keys to list for each rule
     * @param onUnreadable is told the place and cause of every line that cannot be read
     * @param onProgress is told now and then how many lines have been read
     */
    public Replay(ConfigFile config, int top, Consumer<String> onUnreadable, LongConsumer onProgress) {
        this.config = config;
        this.top = top;
        this.onUnreadable = onUnreadable;
        this.onProgress = onProgress;
    }

    /** Reads the log to its end, and returns how many lines it has. */
    public long read(InputStream log) throws IOException {
        LineReader lines = new LineReader(log);
        LogFormat format = new LogFormat();
        for (String line = lines.next(); line != null; line = lines.next()) {
            try {
                if (!line.isBlank()) {
                    decide(format.parse(line), lines.number());
                }
            } catch (LogFormat.Unreadable e) {
                String located = "line " + lines.number() + ": " + e.getMessage() + ": " + Words.quote(line);
                onUnreadable.accept(located);
                if (unreadable++ < UNREADABLE_SHOWN) {
                    firstUnreadable.add(located);
                }
            }
            if (lines.number() % LINES_PER_PROGRESS == 0) {
                onProgress.accept(lines.number());
            }
        }
        return lines.number();
    }

    /** Ends the replay with its report. Returns false if no line could be read. */
    public boolean report(PrintWriter out) {
        ReplayResult report = new ReplayResult(out);
        if (rerun != null) {
            report.results(rerun, requests, firstSecond);
        }
        if (late > 0) {
            report.note(
                    "Lines that are over a minute older than one before them: %,d, from line %,d on. They were decided at"
                            + " that later time; sort a merged log first.",
                    late, firstLateLine);
        }
        if (addressless > 0) {
            report.note(
                    "Lines that do not start with an IP address: %,d, from line %,d on. Rules by ip may have counted"
                            + " them as one client.",
                    addressless, firstAddresslessLine);
        }
        report.unreadable(unreadable, firstUnreadable);
        return rerun != null;
    }

    private void decide(LogLine entry, long line) {
        if (rerun == null) {
            firstSecond = entry.epochSecond();
            rerun = new Rerun(config, firstSecond, top);
        }
        if (rerun.second() - entry.epochSecond() > LATE_SECONDS && late++ == 0) {
            firstLateLine = line;
        }
        if (!entry.hasAddress() && addressless++ == 0) {
            firstAddresslessLine = line;
        }
        requests++;
        rerun.decide(entry);
    }
}
