package dev.headgate.server;

import dev.headgate.internal.config.ConfigFile;
import dev.headgate.server.replay.Replay;
import dev.headgate.server.request.Offline;
import dev.headgate.time.FakeClock;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "replay",
        header = "Runs an access log through the rules, to see whom they would limit.",
        description = "It reports each rule's limited keys and peak rates. It runs on the log's clock, as one node, and"
                + " does not call Redis. Progress goes to standard error.%n")
@SuppressWarnings("NullAway.Init")
final class ReplayCommand extends Subcommand {
    private static final long PROGRESS_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int GZIP_BUFFER = 64 * 1024;
    private static final int BUFFER_MIB = 64;
    private static final int MOST_TOP = 10_000;

    @Parameters(
            paramLabel = "ACCESS_LOG",
            description =
                    "In the common, combined or JSON Lines format. It may be a .gz file, or - for standard input.")
    private Path log;

    @Mixin
    private ConfigOption config;

    @Option(names = "--top", paramLabel = "N", description = "How many keys to list for each rule. Default: 10.")
    private int top = 10;

    @Option(names = "--unreadable", paramLabel = "FILE", description = "Lists every unreadable line in this file.")
    private @Nullable Path unreadable;

    @Option(
            names = "--field",
            paramLabel = "PART=MEMBER",
            description = "Where a JSON line has its time, ip, method, url, request, status, user, host or header:NAME,"
                    + " such as ip=client.address. The usual names are found without it.")
    private Map<String, String> fields = new LinkedHashMap<>();

    @Option(
            names = "--buffer",
            paramLabel = "MIB",
            description = "The memory for putting lines in order. Default: 64, for about 100,000 lines.")
    private @Nullable Integer bufferMib;

    private long startedAt;
    private long toldAt;

    @Override
    void run() {
        if (top < 0 || top > MOST_TOP) {
            throw new Failure(Failure.INVALID, "--top must be from 0 to " + MOST_TOP);
        }
        long mostMib = (Runtime.getRuntime().maxMemory() >> 20) / 2;
        if (bufferMib != null && (bufferMib < 1 || bufferMib > mostMib)) {
            throw new Failure(
                    Failure.INVALID, "--buffer must be from 1 to " + mostMib + ", which is half of Java's heap (-Xmx)");
        }
        long buffer = bufferMib != null ? bufferMib : Math.min(BUFFER_MIB, mostMib / 2);
        var options = new Replay.ReplayOptions(top, buffer << 20, fields);
        ConfigFile rules = ConfigFile.read(config.file);
        // Bad rules are reported before a byte of the log is awaited.
        Offline.of(rules.settings(), rules.rules(), new FakeClock());
        startedAt = System.nanoTime();
        toldAt = startedAt;
        try (FileChannel file = log.toString().equals("-") ? null : FileChannel.open(log);
                PrintWriter skipped = new PrintWriter(openUnreadable())) {
            Replay replay = new Replay(rules, options, skipped::println, progress(file));
            tell(replay.read(stream(file)), "Read");
            String fault = replay.report(out());
            if (fault != null) {
                throw new Failure(Failure.FAILED, log + ": " + fault);
            }
        } catch (IOException e) {
            throw Failure.of(log, e);
        }
    }

    private InputStream stream(@Nullable FileChannel file) throws IOException {
        InputStream in = file == null ? System.in : Channels.newInputStream(file);
        return log.toString().toLowerCase(Locale.ROOT).endsWith(".gz") ? new GZIPInputStream(in, GZIP_BUFFER) : in;
    }

    private Writer openUnreadable() {
        if (unreadable == null) {
            return Writer.nullWriter();
        }
        try {
            if (Files.exists(unreadable) && Files.exists(log) && Files.isSameFile(unreadable, log)) {
                throw new Failure(Failure.INVALID, "--unreadable names the log itself, which it would overwrite");
            }
            return Files.newBufferedWriter(unreadable);
        } catch (IOException e) {
            throw Failure.of(unreadable, e);
        }
    }

    private LongConsumer progress(@Nullable FileChannel file) {
        return lines -> {
            if (System.nanoTime() - toldAt >= PROGRESS_NANOS) {
                try {
                    // A pipe has no size.
                    long size = file == null ? 0 : file.size();
                    tell(lines, file == null || size == 0 ? "Reading:" : 100 * file.position() / size + "%:");
                } catch (IOException e) {
                    throw Failure.of(log, e);
                }
            }
        };
    }

    private void tell(long lines, String state) {
        toldAt = System.nanoTime();
        double seconds = (toldAt - startedAt) / 1e9;
        err().printf(Locale.ROOT, "%s %,d lines in %.1f s, %,.0f a second%n", state, lines, seconds, lines / seconds);
    }
}
