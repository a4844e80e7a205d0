package dev.headgate.server.service;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import dev.headgate.decision.Decision;
import dev.headgate.internal.engine.Charge;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Decisions that wait to hear how their call ended. A forgotten one keeps its charge, and its permits expire by themselves. */
final class Leases {
    /** How long a lease lasts that has only a cost to settle. */
    static final Duration TO_SETTLE = Duration.ofHours(1);

    private record Lease(Decision decision, Duration life) {}

    private record Reservation(Decision decision, long since) {
        boolean expired() {
            return System.nanoTime() - since > TO_SETTLE.toNanos();
        }
    }

    private final Cache<String, Lease> open;

    /** Many callers never settle. Their leases must not push out those of permits, nor newer ones, as a cache would let them. */
    private final Map<String, Reservation> estimates;

    Leases(long most) {
        open = Caffeine.newBuilder()
                .maximumSize(most)
                .executor(Runnable::run)
                .expireAfter(Expiry.<String, Lease>creating((id, lease) -> lease.life()))
                .build();
        estimates = Collections.synchronizedMap(new LinkedHashMap<>() {
            @Override
            protected boolean removeEldestEntry(Map.Entry<String, Reservation> eldest) {
                return size() > most || eldest.getValue().expired();
            }
        });
    }

    static boolean hasEstimate(Decision decision) {
        return decision instanceof Charge charge && charge.hasEstimate();
    }

    /** Returns the lease's name, which cannot be guessed. */
    String open(Decision decision, Duration life) {
        String id = UUID.randomUUID().toString();
        if (decision.needsCompletion()) {
            open.put(id, new Lease(decision, life));
        }
        // A call may outlast its permit, and its true cost must not be lost with that.
        if (hasEstimate(decision)) {
            estimates.put(id, new Reservation(decision, System.nanoTime()));
        }
        return id;
    }

    /** Returns null if there is no such lease, or no longer. */
    @Nullable
    Decision release(String id) {
        Lease lease = open.asMap().remove(id);
        Reservation estimate = estimates.remove(id);
        if (lease != null) {
            return lease.decision();
        }
        return estimate == null || estimate.expired() ? null : estimate.decision();
    }
}
