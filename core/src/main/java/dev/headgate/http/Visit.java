package dev.headgate.http;

import dev.headgate.config.HeaderStyle;
import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.rule.Rule;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One request's way through the limiter. Adapters that see the same request share its visit, so each rule is charged
 * once. Call {@link #reach} for each endpoint, {@link #decide(Phase)} for each stage, and {@link #finish} at the end.
 *
 * <p>A visit follows its request from thread to thread. Only {@link #finish} may be called concurrently with the rest.
 */
public final class Visit {
    /** The request attribute, or JAX-RS property, under which adapters keep the visit. */
    public static final String ATTRIBUTE = "dev.headgate.http.Visit";

    private final Request request;
    private final boolean preflight;
    private final HeaderStyle style;
    private final AtomicBoolean finished = new AtomicBoolean();
    private Route route;
    private @Nullable Route beforeWait;
    private volatile @Nullable Charge latest;
    private volatile @Nullable CompletableFuture<Decision> awaited;
    private @Nullable BiConsumer<String, String> response;

    Visit(Request request, Routes routes, HeaderStyle style) {
        this.request = request;
        this.preflight = request.isPreflight();
        this.style = style;
        this.route = routes.match(request, preflight);
    }

    /** Adds the rules of an endpoint to those that are still to be decided. */
    public void reach(Endpoint endpoint) {
        route = route.plus(preflight ? endpoint.forPreflight() : endpoint);
    }

    /** The view through which rules read the request. */
    public RawRequest view() {
        return request.raw();
    }

    /** Switches to the view of a layer that knows more, such as the user or the template's variables. */
    public void readFrom(RawRequest view) {
        request.readFrom(view);
    }

    /** Decides both stages, for callers with nothing to run between them. Returns null if the request may go on. */
    public @Nullable Reply decide() {
        Reply reply = decide(Phase.ADDRESS, true);
        return reply != null ? reply : decide(Phase.MAIN);
    }

    /** Decides the undecided rules of a stage, waiting here if need be. Returns null if the request may go on. */
    public @Nullable Reply decide(Phase stage) {
        return decide(stage, false);
    }

    /**
     * The same, for a caller that may decide the main stage next with nothing in between. That stage's keys can then
     * be read already, so a rejection by address also allows for its spent rules in the time to retry.
     */
    public @Nullable Reply decide(Phase stage, boolean mainFollows) {
        if (!isOpen()) {
            return null;
        }
        Route.Step step = route.step(stage);
        route = step.next();
        if (step.plan().isEmpty()) {
            return null;
        }
        return accept(stage, step.plan().decidePooled(request), mainFollows);
    }

    /** Whether deciding this stage could mean a wait of any kind. */
    public boolean mayWait(Phase stage) {
        return queues(stage) || (isOpen() && route.step(stage).plan().patienceNanos() > 0);
    }

    /** Whether deciding this stage could mean a wait in a queue. */
    public boolean queues(Phase stage) {
        return isOpen() && route.step(stage).plan().queues();
    }

    /** The undecided rules of a stage, in the order in which they would be checked. */
    public List<Rule> rules(Phase stage) {
        Route from = stage == Phase.MAIN ? route.step(Phase.ADDRESS).next() : route;
        return from.step(stage).plan().rules();
    }

    /** Tells the key under which each undecided rule counts the request, and charges nothing. */
    public void keys(BiConsumer<Rule, Object> out) {
        route.step(Phase.MAIN).plan().keys(request, out);
    }

    /** A bound on the time that the stage under way, and the rules after it, can keep the request waiting. */
    public Duration longestWait() {
        return Objects.requireNonNullElse(beforeWait, route).longestWait();
    }

    /**
     * Starts to decide a stage without blocking. Hand the result to {@link #accept} on a thread that may read the
     * request. Finishing the visit first gives up the wait and its charge.
     */
    public CompletableFuture<Decision> decideAsync(Phase stage) {
        Route.Step step = route.step(stage);
        beforeWait = route;
        route = step.next();
        CompletableFuture<Decision> decision = step.plan().decideAsync(request);
        awaited = decision;
        if (finished.get()) {
            abandon(decision);
        }
        return decision;
    }

    /** Like {@link #accept(Phase, Decision)}, for a caller of {@link #decide(Phase, boolean)}'s kind. */
    public @Nullable Reply accept(Phase stage, Decision decision, boolean mainFollows) {
        boolean prolong = mainFollows && !decision.allowed();
        return accept(stage, prolong ? route.step(Phase.MAIN).plan().prolong(decision, request) : decision);
    }

    /** Takes on a stage's decision. Returns null if the request may go on. */
    public @Nullable Reply accept(Phase stage, Decision decision) {
        Charge earlier = latest;
        latest = new Charge(decision, stage, earlier);
        awaited = null;
        if (decision.allowed()) {
            if (finished.get()) {
                decision.refund();
            }
            return null;
        }
        // There are earlier main charges only if rules came to light after them, as in a forward.
        for (Charge charge = earlier; charge != null; charge = charge.earlier()) {
            if (charge.stage() == Phase.MAIN) {
                charge.decision().refund();
            }
        }
        return route.routes().replies().to(request, decision);
    }

    /**
     * Charges a request that was answered before its main stage: it matched no resource, or failed to authenticate.
     * Returns the reply that should replace that answer, if a limit is spent.
     */
    public @Nullable Reply decideUnreached() {
        if (!isOpen()) {
            return null;
        }
        route = route.unreached();
        Reply reply = decide(Phase.MAIN);
        Charge last = latest;
        return last != null && last.decision().outcome() == Outcome.MISSING_KEY ? null : reply;
    }

    /** Whether rules are still to be decided. */
    public boolean isOpen() {
        return !route.isDecided() && !isRejected() && !finished.get();
    }

    /** Makes the caller the owner of the response: it takes the headers, and sees that the visit is finished. */
    public void own(BiConsumer<String, String> setHeader) {
        response = setHeader;
    }

    public boolean isOwned() {
        return response != null;
    }

    /** Sets the quota headers on the owner's response, if there is an owner. */
    public void writeHeaders() {
        if (response != null) {
            writeHeaders(response);
        }
    }

    /** Sets the quota headers for all that has been decided. */
    public void writeHeaders(BiConsumer<String, String> setHeader) {
        Charge last = latest;
        if (last != null && (last.decision().allowed() || last.decision().outcome() == Outcome.LIMITED)) {
            QuotaHeaders.write(style, last, route.policies(), setHeader);
        }
    }

    /** Adds what lets a script of another origin read when to retry. It grants no origin any access. */
    public void exposeHeaders(BiConsumer<String, String> addHeader) {
        if (request.header("Origin") != null) {
            addHeader.accept("Access-Control-Expose-Headers", QuotaHeaders.exposed(style));
        }
    }

    /** Whether a permit or a {@code count} rule is waiting for {@link #finish}. */
    public boolean needsFinish() {
        for (Charge charge = latest; charge != null; charge = charge.earlier()) {
            if (charge.decision().needsCompletion()) {
                return true;
            }
        }
        return awaited != null;
    }

    /** Ends the visit: releases permits and settles {@code count}, for which 400 and above is a failure. Acts once. */
    public void finish(int status) {
        if (finished.getAndSet(true)) {
            return;
        }
        CompletableFuture<Decision> pending = awaited;
        if (pending != null) {
            abandon(pending);
        }
        boolean success = status < 400 && !isRejected();
        for (Charge charge = latest; charge != null; charge = charge.earlier()) {
            if (charge.decision().needsCompletion()) {
                charge.decision().complete(success);
            }
        }
    }

    private boolean isRejected() {
        Charge last = latest;
        return last != null && !last.decision().allowed();
    }

    private static void abandon(CompletableFuture<Decision> decision) {
        if (!decision.cancel(false) && !decision.isCompletedExceptionally()) {
            decision.join().refund();
        }
    }
}
