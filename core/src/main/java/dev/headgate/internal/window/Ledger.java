package dev.headgate.internal.window;

/** Hears of each change of a long window's usage, so that the usage can outlast its counter. */
public interface Ledger {
    /**
     * Runs under the counter's lock, so it must not block.
     *
     * @param amount negative for what is taken back
     * @param stamp when the call was admitted
     */
    void changed(Counter counter, int amount, long stamp);
}
