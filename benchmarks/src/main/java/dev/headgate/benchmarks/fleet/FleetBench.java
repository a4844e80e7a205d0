package dev.headgate.benchmarks.fleet;

/** Runs the part named by the one argument, and prints its results as Markdown. */
public final class FleetBench {
    private FleetBench() {}

    public static void main(String[] args) {
        switch (args[0]) {
            case "peers" -> Comparison.run();
            case "drills" -> Drills.run();
            case "scale" -> Scale.run();
            case "soak" -> Soak.run();
            default -> throw new IllegalArgumentException("No such part: " + args[0]);
        }
    }
}
