package dev.headgate.http;

import dev.headgate.decision.Decision;
import dev.headgate.rule.Rule;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One request's way through the limiter. Adapters that see the same request share its visit. Each rule is charged once,
 * however often and in whatever order they call it. Only {@link #finish} may be called concurrently with the rest.
 */
public abstract class Visit {
    /** The request attribute, or JAX-RS property, under which adapters keep the visit. */
    public static final String ATTRIBUTE = "dev.headgate.http.Visit";

    /** Takes a request off its thread. It is asked only when one really has to wait. */
    public interface Suspender {
        /**
         * Returns where the request goes on after its wait, or null to have it wait on this thread.
         *
         * @param queues whether one of its rules has a queue; if not, it waits for the master
         * @param longest a bound on all of its waits
         */
        @Nullable
        Executor suspend(boolean queues, Duration longest);
    }

    protected Visit() {}

    /** Adds the rules of an endpoint to those that are still to be decided. */
    public abstract void reach(Endpoint endpoint);

    /** Decides all open rules, waiting here if need be. Returns null if the request may go on. */
    public @Nullable Reply decide() {
        return decide(Phase.ALL, null);
    }

    /**
     * The same for the rules of a phase.
     *
     * @param view of a layer that knows more, such as the user or the template's variables; null keeps the last
     */
    public @Nullable Reply decide(Phase phase, @Nullable RawRequest view) {
        return decide(phase, view, (queues, longest) -> null).join();
    }

    /** The same with no thread held in a wait. Unless the request was suspended, the result is complete. */
    public abstract CompletableFuture<@Nullable Reply> decide(
            Phase phase, @Nullable RawRequest view, Suspender suspender);

    /** The rules that deciding a phase would check, in their order. */
    public abstract List<Rule> rules(Phase phase);

    /** What has been decided so far, as one decision. It stays usable after the response has ended. */
    public abstract Decision decision();

    /** Sets the quota headers for all that has been decided. */
    public abstract void writeHeaders(BiConsumer<String, String> setHeader);

    /** Whether {@link #finish} has anything to do. */
    public abstract boolean needsFinish();

    /** Says that the request is a failure under {@code count}, whatever its answer will be, as after a wrong password. */
    public abstract void fail();

    /** The same as {@link #finish(int, String)}, for an answer without a Location. */
    public void finish(int status) {
        finish(status, null);
    }

    /** Releases permits, settles {@code count} by the answer, and cancels a wait. Acts once. */
    public abstract void finish(int status, @Nullable String location);
}
