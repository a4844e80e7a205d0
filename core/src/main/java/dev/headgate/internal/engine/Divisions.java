package dev.headgate.internal.engine;

import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.share.Census;
import dev.headgate.internal.share.Shares;
import dev.headgate.internal.window.Counter;
import dev.headgate.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The {@link Division}s of one rule's keys, within bounds. They outlive the rule's versions, while those have the same flows. */
final class Divisions {
    /** So many keys are watched from their first request. Any more must have used half of their share. */
    private static final int WATCHED_KEYS = 256;

    private static final int MOST_KEYS = 4_096;
    private static final long SWEEP_NANOS = 5_000_000_000L;

    private final ClassTally classes = new ClassTally();
    private final ClassTally classesOfCanary = new ClassTally();
    private final Map<Object, Division> byKey = new ConcurrentHashMap<>();
    private final AtomicInteger flows = new AtomicInteger();
    private final AtomicBoolean ticking = new AtomicBoolean();
    private final Shares shares;
    private final @Nullable Census census;
    private final Clock clock;
    private volatile boolean retired;

    Divisions(Shares shares, Clock clock) {
        this.shares = shares;
        this.census = Census.of(shares);
        this.clock = clock;
        shares.table().onReset(this::forget);
    }

    /** Returns null for a key that is not watched, which serves requests as they come. Needs the counter's lock. */
    @Nullable
    Division of(Charge charge, long now) {
        Counter counter = charge.counter;
        Division known = byKey.get(counter.key());
        if (known != null
                || byKey.size() >= (counter.used() >= shares.share(counter, now) / 2 ? MOST_KEYS : WATCHED_KEYS)) {
            return known;
        }
        Division division = byKey.computeIfAbsent(counter.key(), key -> new Division(charge, census, flows, now));
        if (retired) { // only now, or it could come about just after the look
            forget(counter.key());
            return null;
        }
        tickLater();
        return division;
    }

    /** Says that no rule in force has these flows. Requests that still wait are served by the limit alone. */
    void retire() {
        retired = true;
        byKey.keySet().forEach(this::forget);
    }

    private void forget(Object key) {
        Division division = byKey.remove(key);
        if (division != null) {
            division.end();
        }
    }

    ClassTally classes(ResolvedRule version) {
        return version.cohort().canary() ? classesOfCanary : classes;
    }

    private void tickLater() {
        if (!byKey.isEmpty() && ticking.compareAndSet(false, true)) {
            clock.schedule(census == null ? SWEEP_NANOS : census.periodNanos(), this::tick);
        }
    }

    private void tick() {
        long now = clock.nanos();
        byKey.values().removeIf(division -> division.endIfIdle(now));
        if (census != null) {
            exchange(census, now);
        }
        ticking.set(false);
        tickLater();
    }

    private void exchange(Census with, long now) {
        Map<Object, Census.Row> rows = new LinkedHashMap<>();
        byKey.forEach((key, division) -> {
            Counter counter = division.counter();
            counter.lock();
            try {
                Census.Row row = division.row(counter, now);
                if (row != null) {
                    rows.put(key, row);
                }
            } finally {
                counter.unlock();
            }
        });
        with.exchange(rows, this::hear);
    }

    private void hear(Object key, List<Census.Row> others) {
        Division division = byKey.get(key);
        if (division != null) {
            Counter counter = division.counter();
            counter.lock();
            try {
                division.hear(counter, others, clock.nanos());
            } finally {
                counter.unlock();
            }
        }
    }
}
