package dev.headgate.internal.engine;

import dev.headgate.annotations.OnFailure;
import dev.headgate.internal.window.Allowance;
import dev.headgate.internal.window.Counter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One request's wait for the first answers about its keys. Until then its charges stand on counters that no table has,
 * so keys that are made up faster than they can be looked up push out nothing.
 */
final class NewKeys {
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** What a stand-in keeps of the call, which can be read only on its own thread. */
    private record Asked(@Nullable String plan, String argument) implements Counter.Attachment {
        @Override
        public boolean idle(long now) {
            return true;
        }
    }

    /** Completes when there is nothing more to wait for, whether the functions have answered or failed. */
    final CompletableFuture<?> settled;

    private final CompletableFuture<Void> over = new CompletableFuture<>();
    private final Charge head;
    private @Nullable Semaphore place;

    NewKeys(Charge head) {
        this.head = head;
        List<CompletableFuture<?>> awaited = new ArrayList<>(2);
        for (Charge charge = head; charge != null; charge = charge.next) {
            if (charge.counter.attachment() instanceof Asked asked) {
                LookedUp lookedUp = Objects.requireNonNull(charge.limiter.lookedUp);
                for (var answer : lookedUp.learn(charge.counter.key(), asked.argument)) {
                    if (!charge.limiter.shadow && takePlace(lookedUp.places)) {
                        // Through anyOf, a function that hangs does not hold on to those who have given up.
                        awaited.add(CompletableFuture.anyOf(answer, over));
                    }
                }
            }
        }
        settled = CompletableFuture.allOf(awaited.toArray(CompletableFuture<?>[]::new));
    }

    private boolean takePlace(Semaphore places) {
        place = place != null || places.tryAcquire() ? places : null;
        return place != null;
    }

    static Counter standIn(Limiter limiter, Object key, @Nullable String plan, String argument) {
        Counter standIn = limiter.table.untracked(key);
        standIn.attach(new Asked(plan, argument));
        return standIn;
    }

    /** Whether a charge cannot be judged yet. */
    static boolean isNew(Charge charge) {
        LookedUp lookedUp = charge.limiter.lookedUp;
        return lookedUp != null
                && (charge.counter.attachment() instanceof Asked || lookedUp.isUnknown(charge.allowance));
    }

    static @Nullable Charge first(Charge head) {
        Charge charge = head;
        while (charge != null && !(charge.limiter.lookedUp != null && charge.counter.attachment() instanceof Asked)) {
            charge = charge.next;
        }
        return charge;
    }

    /** Moves the charges to their keys' own counters and allowances. Returns one that has no answer and needs it, if any. */
    @Nullable
    Charge resolve() {
        for (Charge charge = head; charge != null; charge = charge.next) {
            if (charge.counter.attachment() instanceof Asked asked && !resolve(charge, asked.plan)) {
                charge.allowance = new Allowance(0, 0, 0);
                charge.nanos = RETRY_NANOS;
                return charge;
            }
        }
        return null;
    }

    private static boolean resolve(Charge charge, @Nullable String plan) {
        Limiter limiter = charge.limiter;
        Object key = charge.counter.key();
        Charge known = limiter.charge(limiter.peek(key), plan, charge.cost);
        if (isNew(known) && !limiter.shadow && limiter.rule.onFailure() != OnFailure.ALLOW) {
            return false;
        }
        // The caller may have brought a lower limit. A copy of what is unknown is an allowance like any other.
        Allowance lower = charge.allowance.capacity() < known.allowance.capacity() ? charge.allowance : known.allowance;
        charge.allowance = lower.anchoredAt(known.allowance.anchor());
        charge.cost = known.cost;
        charge.counter = known.cost == 0 ? known.counter : limiter.counter(key);
        return true;
    }

    void end() {
        if (place != null) {
            place.release();
            place = null;
        }
        over.complete(null);
    }
}
