package dev.headgate.internal.live;

import dev.headgate.Headgate;
import dev.headgate.live.Governance;
import dev.headgate.live.Release;
import dev.headgate.live.Signature;
import dev.headgate.time.FakeClock;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A limiter without Redis, on a fake clock, with its history beside its file. */
abstract class OneNode {
    static final Signature ALICE = new Signature("alice", "a test");
    static final Duration PATIENCE = Duration.ofMinutes(1);
    static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    @TempDir
    Path directory;

    final FakeClock clock = new FakeClock(START);
    Path file;
    Headgate headgate;
    Governance governance;

    @BeforeEach
    void writeFileAndStart() throws IOException {
        file = Files.writeString(directory.resolve("headgate.yaml"), rules());
        start();
    }

    String rules() {
        return """
                rules:
                  - {name: api, limit: 10, per: 1h, by: [user]}
                  - {name: partner, limit: 2, per: 1h, by: [api-key], ban: 1d}
                """;
    }

    void start() {
        headgate = Headgate.builder()
                .config(file)
                .clock(clock)
                .metrics(new SimpleMeterRegistry())
                .build();
        governance = headgate.operations().governance();
    }

    @AfterEach
    void stop() {
        headgate.close();
    }

    void edit(String from, String to) throws IOException {
        Files.writeString(file, Files.readString(file).replace(from, to));
    }

    Path history() {
        return directory.resolve("headgate.yaml.history");
    }

    Release publish(String rule, int percent) {
        return governance.publish(ALICE, governance.latest().version(), "rules: [" + rule + "]", percent, null);
    }

    String lastSummary() {
        return governance.audit(0, 1).get(0).summary();
    }

    long admitted(String rule, String key, int requests) {
        return IntStream.range(0, requests)
                .filter(i -> headgate.tryAcquire(rule, key).allowed())
                .count();
    }
}
