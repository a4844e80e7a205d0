package dev.headgate.internal.monitoring;

import dev.headgate.fleet.Overview.RejectedKey;
import dev.headgate.internal.engine.Observer.RefusalCause;
import dev.headgate.internal.syntax.Words;
import dev.headgate.internal.window.Keys;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The last rejections of this node, one for each key and cause, so that one flood does not push out the others. */
final class Rejections {
    static final int KEPT = 100;

    private record KeyAndCause(String rule, Object key, RefusalCause cause) {}

    private record Latest(KeyAndCause id, int limit, long retryNanos, long atMillis) {}

    private final Map<KeyAndCause, Latest> latest = new LinkedHashMap<>();

    synchronized void add(String rule, Object key, RefusalCause cause, int limit, long retryNanos, long atMillis) {
        var id = new KeyAndCause(rule, key, cause);
        latest.remove(id);
        latest.put(id, new Latest(id, limit, retryNanos, atMillis));
        if (latest.size() > KEPT) {
            latest.remove(latest.keySet().iterator().next());
        }
    }

    List<RejectedKey> newestFirst(String region) {
        List<Latest> all;
        synchronized (this) {
            all = new ArrayList<>(latest.values());
        }
        Collections.reverse(all);
        return all.stream()
                .map(it -> new RejectedKey(
                        it.id().rule(),
                        Keys.text(it.id().key()),
                        Words.of(it.id().cause()),
                        it.limit(),
                        it.retryNanos() / 1_000_000,
                        Instant.ofEpochMilli(it.atMillis()),
                        region))
                .toList();
    }
}
