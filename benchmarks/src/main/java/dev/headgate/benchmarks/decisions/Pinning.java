package dev.headgate.benchmarks.decisions;

import dev.headgate.Headgate;
import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.By;
import dev.headgate.annotations.Consistency;
import dev.headgate.decision.Decision;
import dev.headgate.testbed.Scratch;
import dev.headgate.testbed.Table;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** Counts, with Flight Recorder, how often a virtual thread pins its carrier on each path that can wait. */
final class Pinning {
    private static final int THREADS = 500;
    private static final int CALLS = 20;

    /** Sleeps in a class initializer, which does pin, to show that the recording would tell. */
    private static final class Control {
        static final int SLEPT = sleep();

        private static int sleep() {
            try {
                Thread.sleep(1);
                return 1;
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    private Pinning() {}

    static void run() throws Exception {
        var table = new Table(
                THREADS + " virtual threads on Java " + Runtime.version().feature() + ", joined to Redis",
                "path",
                "admitted",
                "times pinned");
        Headgate.Builder builder = Headgate.builder()
                .maxKeys(2_000)
                .rule(Rate.AMPLE.rule("one key").build())
                .rule(Rate.AMPLE.rule("new keys, evicting", By.USER).build())
                .rule(Rate.SCARCE.rule("top-ups").limit(THREADS * CALLS).build())
                .rule(Rate.AMPLE.rule("exact").consistency(Consistency.EXACT).build())
                .rule(Rate.SCARCE
                        .rule("queue")
                        .algorithm(Algorithm.CONCURRENCY)
                        .limit(50)
                        .queue("1m")
                        .build());
        try (var node = new Instance(true, builder)) {
            for (String rule : List.of("one key", "top-ups", "exact", "queue", "new keys, evicting")) {
                // Threads that meet while a class loads are pinned, whatever the class.
                calls(node.headgate(), rule);
                node.headgate().reset(rule, "").toCompletableFuture().join();
                record(table, rule, THREADS, () -> calls(node.headgate(), rule));
            }
        }
        record(table, "control: a sleep in a class initializer", 1, () -> Control.SLEPT);
        table.print();
    }

    private static int calls(Headgate headgate, String rule) throws InterruptedException {
        int admitted = 0;
        for (int i = 0; i < CALLS; i++) {
            String key = rule.startsWith("new") ? "key" + System.nanoTime() : "";
            try (Decision decision = headgate.tryAcquire(rule, key)) {
                admitted += decision.allowed() ? 1 : 0;
                Thread.sleep(1);
            }
        }
        return admitted;
    }

    private static void record(Table table, String name, int threads, Callable<Integer> task) throws Exception {
        try (var virtual = Executors.newVirtualThreadPerTaskExecutor();
                var recording = new Recording();
                var scratch = new Scratch()) {
            recording
                    .enable("jdk.VirtualThreadPinned")
                    .withThreshold(Duration.ZERO)
                    .withStackTrace();
            recording.start();
            long admitted = 0;
            for (Future<Integer> result : virtual.invokeAll(Traffic.distinct(threads, i -> task))) {
                admitted += result.get();
            }
            recording.dump(scratch.file("pinning.jfr"));
            List<RecordedEvent> pinned = RecordingFile.readAllEvents(scratch.file("pinning.jfr"));
            pinned.forEach(event -> System.getLogger(name).log(System.Logger.Level.INFO, event));
            table.row(name, admitted, pinned.size());
        }
    }
}
