package dev.headgate.internal.share;

import dev.headgate.internal.window.Counter;

/** Is shown what the master answers to each report of a key. The last node to report sees the fleet's whole usage. */
public interface UsageWatcher {
    /** Has the counter's lock. Returns false if the figure is of no use, and the key should be reported again. */
    boolean reported(Counter counter, Report.Figure figure, long now);
}
