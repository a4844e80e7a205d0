package dev.headgate.benchmarks.decisions;

/** Runs the part named by the one argument, and prints its results as Markdown. */
public final class DecisionBench {
    private static final int MANY_KEYS = 100_000;

    private DecisionBench() {}

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "admit-one" -> Races.oneRule(Rate.AMPLE, 1);
            case "admit-many" -> Races.oneRule(Rate.AMPLE, MANY_KEYS);
            case "reject-one" -> Races.oneRule(Rate.SCARCE, 1);
            case "reject-many" -> Races.oneRule(Rate.SCARCE, MANY_KEYS);
            case "first-seen" -> Races.firstSeen();
            case "five-rules" -> Races.fiveRules();
            case "variants" -> Races.variants();
            case "memory" -> Footprint.run();
            case "flood" -> Footprint.flood();
            case "latency" -> Latency.millionKeys();
            case "exact" -> Latency.exact();
            case "pinning" -> Pinning.run();
            case "start-up" -> StartUp.run();
            default -> throw new IllegalArgumentException("No such part: " + args[0]);
        }
        // Sentinel leaves threads behind.
        System.exit(0);
    }
}
