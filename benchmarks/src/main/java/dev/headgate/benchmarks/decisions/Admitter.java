package dev.headgate.benchmarks.decisions;

import java.util.List;

/** One contender's limiter for one rule. */
interface Admitter extends AutoCloseable {
    boolean admits(String key);

    /** Uses up the limit of each key. */
    default void spend(List<String> keys) {
        for (String key : keys) {
            for (int i = 0; i < Rate.SCARCE.limit; i++) {
                admits(key);
            }
        }
    }

    @Override
    default void close() {}

    /** Ends a benchmark that does not measure what it says. */
    static void expect(boolean expected, boolean admitted) {
        if (admitted != expected) {
            throw new IllegalStateException(admitted ? "A spent key was admitted" : "A key with room was rejected");
        }
    }
}
