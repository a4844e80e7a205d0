package dev.headgate.benchmarks.load;

/** Nodes that share a limit. */
@FunctionalInterface
public interface Fleet {
    /** Asks one node about one request. An exception counts as a failed request. */
    boolean admits(int node, String key) throws Exception;
}
