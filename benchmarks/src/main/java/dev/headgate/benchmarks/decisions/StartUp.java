package dev.headgate.benchmarks.decisions;

import dev.headgate.Headgate;
import dev.headgate.annotations.By;
import dev.headgate.benchmarks.load.Stopwatch;
import dev.headgate.testbed.Child;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The time from the first call of the builder to the first admission, in a fresh JVM. */
public final class StartUp {
    private StartUp() {}

    static void run() {
        var table = new Table("Start-up in a fresh JVM (ms, median of 3)", "case", "time");
        table.row("5 rules", median("5")).row("10,000 rules", median("10000"));
        try (var redis = RedisServer.start()) {
            table.row("5 rules, joining Redis", median("5", redis.uri()));
        }
        table.print();
    }

    private static long median(String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                ProcessHandle.current().info().command().orElseThrow(),
                "-cp",
                System.getProperty("java.class.path"),
                StartUp.class.getName()));
        command.addAll(List.of(arguments));
        return IntStream.range(0, 3)
                .mapToLong(run -> Long.parseLong(Child.run(command).replaceAll("(?s).*took (\\d+).*", "$1")))
                .sorted()
                .toArray()[1];
    }

    /** Takes the number of rules, and optionally the URI of Redis. */
    public static void main(String[] args) {
        var watch = new Stopwatch();
        Headgate.Builder builder = Headgate.builder();
        for (int i = 0; i < Integer.parseInt(args[0]); i++) {
            builder.rule(
                    Rate.AMPLE.rule("rule-" + i, By.IP).paths("/things" + i).build());
        }
        try (Headgate headgate = Instance.start(builder, args.length > 1 ? args[1] : null)) {
            Admitter.expect(true, headgate.tryAcquire("rule-0", "key").allowed());
            System.out.println("took " + Math.round(watch.seconds() * 1000));
        }
    }
}
