package dev.headgate.redis;

import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.concurrent.CompletionStage;

/**
 * Numbered messages that a node publishes to itself through the master. They are the only prompt test of the whole
 * path: a replica that is silently cut off still answers, and calls its link healthy for a minute.
 */
final class Probe {
    /** A feed may trail by this many probes, which are a second apart. */
    private static final int TOLERATED_LAG = 2;

    private final Connection master;
    private final String channel;
    private long sent;
    private volatile long published;

    /** The channel's name starts with the prefix, so that an ACL pattern which allows one allows both. */
    Probe(Connection master, String prefix) {
        this.master = master;
        channel = prefix + ":probe:" + UUID.randomUUID();
    }

    String channel() {
        return channel;
    }

    /** Only probes that the master has confirmed count, so a dead master does not make a replica look bad. */
    CompletionStage<?> send() {
        long number = ++sent;
        return master.topic(channel)
                .publishAsync(ByteBuffer.allocate(Long.BYTES).putLong(number).array())
                .thenRun(() -> published = number);
    }

    long published() {
        return published;
    }

    boolean isRecent(long number) {
        return number >= published - TOLERATED_LAG;
    }

    static long numberOf(byte[] message) {
        return ByteBuffer.wrap(message).getLong();
    }
}
