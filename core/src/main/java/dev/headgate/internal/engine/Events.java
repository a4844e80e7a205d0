package dev.headgate.internal.engine;

import dev.headgate.annotations.Scope;
import dev.headgate.decision.Decision;
import dev.headgate.decision.LimitEvent;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.share.Marks;
import dev.headgate.internal.window.Keys;
import dev.headgate.time.Clock;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where the engine says what has happened, for the application's listeners and traces. No method blocks. */
public final class Events {
    /** Events that share a queue. Shadow rejections and fallbacks go with rejections. */
    public enum EventKind {
        REJECTION,
        BAN,
        THRESHOLD
    }

    public static final Consumer<Decision> NO_TRACE = refusal -> {};

    private final @Nullable Dispatcher dispatcher;
    private final @Nullable Supplier<Consumer<Decision>> traces;
    private final Sightings sightings;
    private final Clock clock;
    private final long maxKeys;
    private final boolean fleet;

    /** Events that nobody hears. */
    public Events(Clock clock) {
        this(List.of(), null, clock, 0, null, null);
    }

    /**
     * @param traces gives what marks the calling thread's trace with a refusal
     * @param directory where a node keeps the marks of the rules that it counts alone
     * @param shared the fleet's marks
     */
    public Events(
            List<Consumer<? super LimitEvent>> listeners,
            @Nullable Supplier<Consumer<Decision>> traces,
            Clock clock,
            long maxKeys,
            @Nullable Path directory,
            @Nullable Marks shared) {
        this.traces = traces;
        this.clock = clock;
        this.maxKeys = maxKeys;
        this.fleet = shared != null;
        Marks own = new OwnMarks(directory, clock, 2 * maxKeys);
        Marks widest = shared != null ? shared : own;
        sightings = new Sightings(widest, clock);
        dispatcher = listeners.isEmpty() ? null : new Dispatcher(List.copyOf(listeners), clock, own, widest);
    }

    public Sightings sightings() {
        return sightings;
    }

    void start() {
        if (dispatcher != null) {
            dispatcher.start();
        }
    }

    /** Returns what marks this thread's trace, also later and from another thread. */
    Consumer<Decision> trace() {
        return traces == null ? NO_TRACE : traces.get();
    }

    /** Returns null if the rule has no thresholds, or nobody listens. */
    @Nullable
    Thresholds thresholdsOf(ResolvedRule rule) {
        if (dispatcher == null || rule.thresholds().isEmpty()) {
            return null;
        }
        boolean shared = fleet && rule.scope() != Scope.NODE;
        return new Thresholds(rule, shared ? dispatcher.sharedCrossings : dispatcher.ownCrossings, maxKeys);
    }

    void rejected(Refusal refusal, Object key) {
        if (dispatcher != null) {
            dispatcher.rejections.offer(() -> new LimitEvent.Rejected(
                    now(), refusal.rejectedBy().name(), Keys.text(key), refusal.outcome(), refusal.retryAfter()));
        }
    }

    void shadowRejected(String rule, Object key) {
        if (dispatcher != null) {
            dispatcher.rejections.offer(() -> new LimitEvent.ShadowRejected(now(), rule, Keys.text(key)));
        }
    }

    public void fellBack(String rule, String fallback, String path) {
        if (dispatcher != null) {
            dispatcher.rejections.offer(() -> new LimitEvent.FellBack(now(), rule, fallback, path));
        }
    }

    void banned(String rule, Object key, long nanos) {
        if (dispatcher != null) {
            dispatcher.bans.offer(() -> new LimitEvent.Banned(now(), rule, Keys.text(key), Duration.ofNanos(nanos)));
        }
    }

    public boolean anyListener() {
        return dispatcher != null;
    }

    /** How many events no listener has heard, because they came too fast. */
    public long dropped(EventKind kind) {
        return dispatcher == null ? 0 : dispatcher.dropped(kind);
    }

    /** How often a listener has thrown. */
    public long failures() {
        return dispatcher == null ? 0 : dispatcher.failures.sum();
    }

    void close() {
        if (dispatcher != null) {
            dispatcher.close();
        }
    }

    private Instant now() {
        return Instant.ofEpochMilli(clock.epochMillis());
    }
}
