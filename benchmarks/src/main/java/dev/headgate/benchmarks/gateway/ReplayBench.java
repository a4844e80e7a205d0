package dev.headgate.benchmarks.gateway;

import dev.headgate.testbed.Child;
import dev.headgate.testbed.Scratch;
import dev.headgate.testbed.Table;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** The replay command on made-up logs in the combined format, in a heap much smaller than the log. */
final class ReplayBench {
    private static final int LINES = 3_000_000;
    private static final int LINES_PER_SECOND = 100;
    private static final String HEAP = "-Xmx256m";
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("dd/MMM/yyyy:HH:mm:ss Z", Locale.ENGLISH);
    private static final String CONFIG = """
            maxKeys: 50000
            rules:
              - {name: site, paths: [/*], limit: 1000, per: 1s}
              - {name: address, paths: [/api/*], limit: 100, per: 1m, by: [ip]}
              - {name: login, paths: [/login], methods: [POST], limit: 5, per: 1m, by: [ip]}
            """;

    private ReplayBench() {}

    static void run(Scratch scratch) throws IOException {
        Path config = scratch.write("headgate.yaml", CONFIG);
        Table table = new Table(
                "Replay: %,d lines, three rules, maxKeys 50,000, %s".formatted(LINES, HEAP),
                "addresses drawn from",
                "log, MB",
                "limited",
                "seconds",
                "lines/s");
        for (int addresses : new int[] {20_000, 2_000_000}) {
            Path log = write(scratch.file("access.log"), addresses);
            long start = System.nanoTime();
            String output = Child.run(ServerJar.command(List.of(HEAP), "replay", log.toString(), "--config=" + config));
            double seconds = (System.nanoTime() - start) / 1e9;
            double lines = Figures.find(output, "([\\d,]+) requests from 2027");
            long limited = (long) Figures.find(output, "([\\d,]+) would have been limited");
            table.row(addresses, Files.size(log) / 1_000_000, limited, seconds, Math.round(lines / seconds));
        }
        table.print();
        System.out.println("\nThe time is that of the whole command, with the start of its JVM.");
    }

    private static Path write(Path file, int addresses) throws IOException {
        Random random = new Random(1);
        OffsetDateTime start = OffsetDateTime.parse("2027-01-01T00:00:00Z");
        String time = "";
        try (Writer out = Files.newBufferedWriter(file)) {
            for (int line = 0; line < LINES; line++) {
                time = line % LINES_PER_SECOND == 0 ? TIME.format(start.plusSeconds(line / LINES_PER_SECOND)) : time;
                // Skewed, so that a few addresses are over their limit.
                int client = (int) (addresses * Math.pow(random.nextDouble(), 4));
                String request = random.nextInt(20) == 0 ? "POST /login" : "GET /api/orders/" + line + "?page=2";
                out.write("10." + (client >> 16) + "." + (client >> 8 & 255) + "." + (client & 255) + " - - [" + time
                        + "] \"" + request + " HTTP/1.1\" 200 1534 \"https://shop.example/orders\""
                        + " \"Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0\"\n");
            }
        }
        return file;
    }
}
