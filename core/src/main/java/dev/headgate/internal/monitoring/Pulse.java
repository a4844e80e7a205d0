package dev.headgate.internal.monitoring;

import dev.headgate.fleet.Overview.HotKey;
import dev.headgate.fleet.Overview.RejectedKey;
import dev.headgate.fleet.Overview.Series;
import dev.headgate.fleet.Overview.Status;
import dev.headgate.fleet.Overview.Trial;
import java.util.List;

/** What a node says of itself in each period. Every list in it has a bound. */
record Pulse(
        int format,
        Status node,
        List<Series> traffic,
        List<Trial> canary,
        List<HotKey> hotKeys,
        List<RejectedKey> rejections) {}
