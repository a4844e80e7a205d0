package dev.headgate.simulation.overload;

import java.util.List;

/** The services and traffic that limiters are tried with. */
public final class Scenarios {
    /** An answer is of use if it comes within so many service times. */
    public static final int DEADLINE = 10;

    private static final double CALM = 0.6;
    private static final double SECONDS = 20;
    private static final Stage POOL = Stage.pool(12, 0.02);
    private static final Stage AMPLE = Stage.pool(100_000, 0.02).exponential();

    public record Scenario(String name, List<Stage> stages) {
        Scenario(String name, Stage... stages) {
            this(name, List.of(stages));
        }
    }

    private Scenarios() {}

    /** The answers in time, as a share of all that the service could have given. */
    public static double goodput(Stage stage, Answers answers) {
        double most = stage.capacity() / (1 - stage.asideShare) * stage.seconds;
        return answers.within(DEADLINE * stage.serviceSeconds()) / most;
    }

    /**
     * Calm; three times the capacity; the same traffic with requests that take three times as long; calm again. Each
     * lasts for so many of the first service times.
     */
    public static List<Stage> overload(Stage service, int serviceTimes) {
        double seconds = serviceTimes * service.meanWork;
        Stage calm = service.load(CALM, seconds);
        Stage flooded = service.load(3, seconds);
        return List.of(calm, flooded, flooded.work(3 * service.meanWork), calm);
    }

    /** In each, the last stage is the overload. */
    public static List<Scenario> overloaded() {
        Stage calm = POOL.load(CALM, SECONDS);
        Stage flooded = POOL.load(3, SECONDS);
        return List.of(
                flood("exponential service times", POOL.exponential()),
                flood("log-normal service times", POOL.logNormal(1)),
                flood("a tenth of the requests 100 times as slow", POOL.mix(0.002, 0.1)),
                flood("shared processors", POOL.sharing()),
                flood("shared processors, exponential", POOL.sharing().exponential()),
                flood("throughput that falls under load", POOL.logNormal(0.3).collapsing(0.2)),
                flood("a fixed delay and a pool", POOL.logNormal(0.3).delayed(0.08)),
                flood("a cache that answers half", POOL.aside(0.5, 0.001)),
                flood("1% streams of 20 s", POOL.aside(0.01, 20)),
                flood("timeouts", POOL.logNormal(0.3).timingOut(0.25)),
                new Scenario("a cold start", flooded),
                new Scenario("1.2 times the capacity", calm, POOL.load(1.2, SECONDS)),
                new Scenario("bursts", calm, flooded.inBursts(5)),
                new Scenario("three quarters of the workers lost", calm, calm.workers(3)),
                new Scenario("lost workers return", calm, flooded.workers(3), flooded),
                new Scenario("ten times as slow", calm, calm.work(0.2).lasting(10 * SECONDS)));
    }

    private static Scenario flood(String name, Stage service) {
        return new Scenario(name, service.load(CALM, SECONDS), service.load(3, SECONDS));
    }

    /** In each, the service keeps up. */
    public static List<Scenario> healthy() {
        Stage steady = AMPLE.rate(300, SECONDS / 2);
        Stage calm = POOL.load(CALM, SECONDS / 4);
        return List.of(
                new Scenario("80% busy", POOL.exponential().load(0.8, SECONDS)),
                new Scenario(
                        "endpoints that differ 100 times", POOL.mix(0.002, 0.1).load(CALM, SECONDS)),
                new Scenario(
                        "a mix of them that shifts",
                        steady.mix(0.005, 0),
                        steady.mix(0.005, 0.1),
                        steady.mix(0.005, 0.9),
                        steady.mix(0.005, 0.01),
                        steady.mix(0.005, 1),
                        steady.mix(0.005, 0)),
                new Scenario("3 and 10 times as slow", steady, steady.work(0.06), steady, steady.work(0.2)),
                new Scenario(
                        "a cold start with 1,000 in flight", AMPLE.work(0.5).rate(2000, 5)),
                new Scenario("14 times the traffic at once", POOL.load(0.05, SECONDS), POOL.load(0.7, SECONDS)),
                new Scenario(
                        "page loads of 30 requests",
                        POOL.logNormal(0.3).inBursts(30).load(0.4, SECONDS)),
                new Scenario("a request in five seconds", POOL.exponential().rate(0.2, 3600)),
                new Scenario("5% streams of 30 s", steady.aside(0.05, 30).lasting(60)),
                new Scenario("pauses of 0.3 and 1.5 s", calm, calm.paused(0.3), calm, calm.paused(1.5), calm),
                new Scenario("half of the requests fail", calm, calm.failing(0.5)),
                new Scenario(
                        "a flood of failing requests",
                        POOL.load(0.2, 10),
                        POOL.load(6, 5).failing(0.967)));
    }
}
