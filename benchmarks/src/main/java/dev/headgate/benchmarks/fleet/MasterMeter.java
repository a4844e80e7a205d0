package dev.headgate.benchmarks.fleet;

import dev.headgate.testbed.RedisServer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a Redis server has spent since this meter was made, by its own account. */
final class MasterMeter {
    private final RedisServer redis;
    private final long bytesBefore;
    private final double cpuSecondsBefore;

    MasterMeter(RedisServer redis) {
        this.redis = redis;
        redis.command("CONFIG", "SET", "latency-tracking-info-percentiles", "99 100");
        redis.command("CONFIG", "RESETSTAT");
        bytesBefore = totalBytes();
        cpuSecondsBefore = totalCpuSeconds();
    }

    /** Data and the tables that index it, without the buffers of clients and replicas. */
    long bytes() {
        return totalBytes() - bytesBefore;
    }

    double cpuSeconds() {
        return totalCpuSeconds() - cpuSecondsBefore;
    }

    long scriptCalls() {
        String info = redis.command("INFO", "commandstats");
        return (long) (number(info, "cmdstat_eval:calls=") + number(info, "cmdstat_evalsha:calls="));
    }

    /** The 99th or 100th percentile of the time that a script held Redis, by the wall clock. */
    double scriptMillis(int percentile) {
        String info = redis.command("INFO", "latencystats");
        return Stream.of("eval", "evalsha")
                        .mapToDouble(command -> number(info, "usec_" + command + ":.*p" + percentile + "="))
                        .max()
                        .orElseThrow()
                / 1_000;
    }

    private long totalBytes() {
        String info = redis.command("INFO", "memory");
        return (long) (number(info, "used_memory:")
                - number(info, "mem_clients_normal:")
                - number(info, "mem_total_replication_buffers:"));
    }

    private double totalCpuSeconds() {
        String info = redis.command("INFO", "cpu");
        return number(info, "used_cpu_sys:") + number(info, "used_cpu_user:");
    }

    /** Redis leaves out the statistics of a command that has not run. */
    private static double number(String info, String label) {
        var matcher = Pattern.compile(label + "([\\d.]+)").matcher(info);
        return matcher.find() ? Double.parseDouble(matcher.group(1)) : 0;
    }
}
