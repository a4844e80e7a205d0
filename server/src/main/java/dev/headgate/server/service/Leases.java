package dev.headgate.server.service;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import dev.headgate.decision.Decision;
import java.time.Duration;
import java.util.UUID;

/** Decisions that wait to hear how their call ended. A forgotten one loses nothing: its permits expire by themselves. */
final class Leases {
    private record Lease(Decision decision, Duration life) {}

    private final Cache<String, Lease> open;

    Leases(long most) {
        open = Caffeine.newBuilder()
                .maximumSize(most)
                .executor(Runnable::run)
                .expireAfter(Expiry.<String, Lease>creating((id, lease) -> lease.life()))
                .build();
    }

    /** Returns the lease's name, which cannot be guessed. */
    String open(Decision decision, Duration life) {
        String id = UUID.randomUUID().toString();
        open.put(id, new Lease(decision, life));
        return id;
    }

    /** Returns false if there is no such lease, or no longer. */
    boolean release(String id, boolean success) {
        Lease lease = open.asMap().remove(id);
        if (lease != null) {
            lease.decision().complete(success);
        }
        return lease != null;
    }
}
