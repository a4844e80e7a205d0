package dev.headgate.benchmarks.load;

/** The closing lines of a run that can fail. */
public final class Promise {
    private Promise() {}

    /** Prints whether the promise was kept, and returns that. */
    public static boolean check(String promise, boolean kept) {
        System.out.println((kept ? "kept:   " : "MISSED: ") + promise);
        return kept;
    }
}
