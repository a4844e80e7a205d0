package dev.headgate.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "usage",
        header = "Exports every key's usage of a rule.",
        description = "Progress goes to the standard error. If the export is not whole, the exit code is 1.%n")
@SuppressWarnings("NullAway.Init")
final class UsageCommand extends Subcommand {
    private static final long PROGRESS_NANOS = TimeUnit.SECONDS.toNanos(1);

    @Parameters(paramLabel = "RULE", description = "A rule whose periods are longer than an hour.")
    private String rule;

    @Option(names = "--previous", description = "The period before the current one.")
    private boolean previous;

    @Option(names = "--csv", description = "CSV for a spreadsheet, in place of JSON Lines.")
    private boolean csv;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Written only once the export is whole. Default: the standard output.")
    private @Nullable Path output;

    @Mixin
    private AdminClient admin;

    @Override
    void run() throws InterruptedException {
        Path file = output;
        long keys = file == null ? download(out()) : download(file);
        err().printf(Locale.ROOT, "Exported %,d %s.%n", keys, keys == 1 ? "key" : "keys");
    }

    private long download(Path file) throws InterruptedException {
        Path partial = Path.of(file + ".part");
        try {
            try {
                long keys;
                try (Writer writer = Files.newBufferedWriter(partial)) {
                    keys = download(writer);
                }
                Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
                return keys;
            } finally {
                Files.deleteIfExists(partial);
            }
        } catch (IOException e) {
            throw Failure.of(file, e);
        }
    }

    private long download(Writer to) throws InterruptedException {
        String query = "usage?rule=" + URLEncoder.encode(rule, UTF_8) + (previous ? "&period=previous" : "")
                + (csv ? "&format=csv" : "");
        long keys = csv ? -1 : 0;
        try (Reader from = admin.download(query)) {
            char[] part = new char[1 << 16];
            boolean quoted = false;
            long toldAt = System.nanoTime();
            for (int length = from.read(part); length >= 0; length = from.read(part)) {
                to.write(part, 0, length);
                if (out().checkError()) {
                    throw new IOException("the standard output is closed or full");
                }
                for (int i = 0; i < length; i++) {
                    quoted ^= csv && part[i] == '"';
                    keys += part[i] == '\n' && !quoted ? 1 : 0;
                }
                if (System.nanoTime() - toldAt >= PROGRESS_NANOS) {
                    toldAt = System.nanoTime();
                    err().printf(Locale.ROOT, "%,d keys so far%n", keys);
                }
            }
            return keys;
        } catch (IOException e) {
            throw new Failure(
                    Failure.FAILED, "the export broke off after " + Math.max(0, keys) + " keys: " + e.getMessage());
        }
    }
}
