package dev.headgate.benchmarks.http;

import dev.headgate.testbed.Child;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One run of wrk, as 1,000 users of 50 tenants behind a proxy.
 *
 * @param failures how many answers had a status of 400 or more
 * @param cpuMicros the processor time that the server spent on each request
 */
record Wrk(long requests, long failures, double perSecond, double cpuMicros) {
    private static final String SCRIPT = "benchmarks/users.lua";

    static Wrk run(String url, Supplier<Duration> cpu) {
        Duration before = cpu.get();
        String output = Child.run(List.of("wrk", "-t1", "-c32", "-d1s", "-s", SCRIPT, url));
        double cpuMicros = cpu.get().minus(before).toNanos() / 1e3;
        long requests = (long) figure(output, "(\\d+) requests in");
        if (requests == 0 || output.contains("Socket errors")) {
            throw new IllegalStateException(output);
        }
        return new Wrk(
                requests,
                (long) figure(output, "Non-2xx or 3xx responses: (\\d+)"),
                figure(output, "Requests/sec: +([\\d.]+)"),
                cpuMicros / requests);
    }

    private static double figure(String output, String pattern) {
        Matcher matcher = Pattern.compile(pattern).matcher(output);
        return matcher.find() ? Double.parseDouble(matcher.group(1)) : 0;
    }
}
