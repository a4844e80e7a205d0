package dev.headgate.benchmarks.gateway;

import dev.headgate.testbed.Child;
import dev.headgate.testbed.Scratch;
import dev.headgate.testbed.Table;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** /check beside /ping, which does nothing, under the same requests. */
final class CheckBench {
    private static final int ADDRESSES = 10_000;
    private static final int CONNECTIONS = 32;
    private static final int WARM_UP_PAIRS = 5;
    private static final int PAIRS = Integer.getInteger("pairs", 15);
    private static final int PACED_SECONDS = Integer.getInteger("pacedSeconds", 5);
    /** Requests are built beforehand, so that wrk does little more than send them. */
    private static final String SCRIPT = """
            local requests, turn = {}, 0
            function init(args)
              for text in io.open(args[1], "rb"):read("*a"):gmatch(".-\\r\\n\\r\\n") do requests[#requests + 1] = text end
            end
            function request()
              turn = turn % #requests + 1
              return requests[turn]
            end
            """;

    private record Round(double perSecond, long requests, double cpuMicros) {}

    private final ServerJar server;
    private final Scratch scratch;
    private final Path script;

    private CheckBench(ServerJar server, Scratch scratch) {
        this.server = server;
        this.scratch = scratch;
        this.script = scratch.write("requests.lua", SCRIPT);
        for (String path : List.of("ping", "check")) {
            scratch.write(path, String.join("", requests(path)));
        }
    }

    static void run(Scratch scratch) throws Exception {
        try (ServerJar server = new ServerJar(scratch)) {
            new CheckBench(server, scratch).measure();
        }
    }

    private void measure() throws Exception {
        List<Round> pings = new ArrayList<>();
        List<Round> checks = new ArrayList<>();
        for (int pair = -WARM_UP_PAIRS; pair < PAIRS; pair++) {
            // Each goes first in every other pair, so that a drift favours neither.
            Round early = pair % 2 == 0 ? round("ping") : null;
            Round check = round("check");
            Round ping = early != null ? early : round("ping");
            if (pair >= 0) {
                pings.add(ping);
                checks.add(check);
            }
        }
        double half = Figures.median(checks.stream().mapToDouble(Round::perSecond)) / 2;
        Pacer.run(server.port, requests("check"), half, 1);

        Table table = new Table(
                "Forward auth: one rule, %,d addresses, %d connections".formatted(ADDRESSES, CONNECTIONS),
                "handler",
                "requests/s",
                "server CPU, us each",
                "paced at",
                "p50 ms",
                "p99 ms",
                "p99.9 ms");
        row(table, "ping", pings, half);
        row(table, "check", checks, half);
        server.requireCharged(checks.stream().mapToLong(Round::requests).sum());
        table.print();
        double[] ratios = IntStream.range(0, PAIRS)
                .mapToDouble(i -> 100 * checks.get(i).perSecond / pings.get(i).perSecond)
                .toArray();
        System.out.printf(
                "%n`/check` has %.1f%% of the empty handler's throughput: the median of %d interleaved pairs of 1 s"
                        + " under wrk, with quartiles of %.1f%% and %.1f%%. Latency is over %d s at half of that load,"
                        + " from the time at which each request was due. Client and server share %d cores.%n",
                Figures.quantile(ratios, 0.5),
                PAIRS,
                Figures.quantile(ratios, 0.25),
                Figures.quantile(ratios, 0.75),
                PACED_SECONDS,
                Runtime.getRuntime().availableProcessors());
    }

    private void row(Table table, String path, List<Round> rounds, double pace) throws Exception {
        double[] millis = Pacer.run(server.port, requests(path), pace, PACED_SECONDS);
        table.row(
                "`/" + path + "`",
                Math.round(Figures.median(rounds.stream().mapToDouble(Round::perSecond))),
                Figures.median(rounds.stream().mapToDouble(Round::cpuMicros)),
                Math.round(pace),
                Figures.quantile(millis, 0.5),
                Figures.quantile(millis, 0.99),
                Figures.quantile(millis, 0.999));
    }

    private Round round(String path) {
        long cpu = server.cpuNanos();
        String output = Child.run(List.of(
                "wrk",
                "-t1",
                "-c" + CONNECTIONS,
                "-d1s",
                "-s",
                script.toString(),
                ServerJar.url(server.port, "/"),
                "--",
                scratch.file(path).toString()));
        if (output.contains("Non-2xx") || output.contains("Socket errors")) {
            throw new IllegalStateException(output);
        }
        long requests = (long) Figures.find(output, "(\\d+) requests in");
        return new Round(
                Figures.find(output, "Requests/sec: +(\\S+)"), requests, (server.cpuNanos() - cpu) / 1e3 / requests);
    }

    /** What Traefik sends for a request from curl. */
    private static List<String> requests(String path) {
        return IntStream.range(0, ADDRESSES)
                .mapToObj(i -> """
                        GET /%s HTTP/1.1
                        Host: 127.0.0.1
                        User-Agent: curl/8.5.0
                        Accept: */*
                        X-Forwarded-For: 198.18.%d.%d
                        X-Forwarded-Host: shop.example
                        X-Forwarded-Method: GET
                        X-Forwarded-Port: 443
                        X-Forwarded-Proto: https
                        X-Forwarded-Uri: /api/orders/%d?page=2
                        Accept-Encoding: gzip

                        """.formatted(path, i / 250, i % 250, i).replace("\n", "\r\n"))
                .toList();
    }
}
