package dev.headgate.internal.http;

import dev.headgate.config.HeaderStyle;
import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.http.Endpoint;
import dev.headgate.http.Phase;
import dev.headgate.http.RawRequest;
import dev.headgate.http.Reply;
import dev.headgate.http.Visit;
import dev.headgate.internal.engine.CallEnd;
import dev.headgate.internal.engine.Chain;
import dev.headgate.internal.engine.Charge;
import dev.headgate.internal.engine.Effort;
import dev.headgate.internal.engine.Patience;
import dev.headgate.internal.engine.Tally;
import dev.headgate.internal.engine.Waiter;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.rule.Rule;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Walks a request's {@link Route}, one chain after another, and keeps their decisions until the response has ended. */
public final class RequestVisit extends Visit {
    private static final CompletableFuture<@Nullable Reply> PASSED = CompletableFuture.completedFuture(null);

    private final ClientRequest request;
    private final boolean preflight;
    private final HeaderStyle style;
    private final @Nullable BiConsumer<String, String> response;
    private final AtomicBoolean finished = new AtomicBoolean();
    private Route route;
    private boolean screened;
    private boolean headersDue;
    private volatile boolean failed;
    private volatile boolean excused;
    private volatile boolean doubted;
    private volatile @Nullable Decided latest;
    private volatile @Nullable CompletableFuture<Decision> awaited;

    RequestVisit(
            ClientRequest request, Routes routes, HeaderStyle style, @Nullable BiConsumer<String, String> response) {
        this.request = request;
        this.preflight = request.isPreflight();
        this.style = style;
        this.response = response;
        this.route = routes.match(request, preflight);
    }

    @Override
    public void reach(Endpoint endpoint) {
        route = route.plus(preflight ? endpoint.forPreflight() : endpoint);
    }

    @Override
    public CompletableFuture<@Nullable Reply> decide(Phase phase, @Nullable RawRequest view, Suspender suspender) {
        if (view != null) {
            request.readFrom(view);
        }
        if (phase == Phase.UNREACHED && isOpen()) {
            route = route.unreached();
        }
        Decision block = screened ? null : route.routes().block(request);
        screened = true;
        return proceed(phase, suspender, block == null ? null : accept(block, true, phase));
    }

    /** Says that the request is for the admin servlet, which no block may keep operators from. */
    public void spareFromBlocks() {
        request.spare();
    }

    private CompletableFuture<@Nullable Reply> proceed(Phase phase, Suspender suspender, @Nullable Reply sofar) {
        Reply reply = sofar;
        while (isOpen()) {
            Leg leg = route.leg(phase);
            if (leg == null) {
                break;
            }
            route = leg.next;
            Chain<ClientRequest> chain = leg.chain(request);
            if (chain == null) {
                continue;
            }
            Decision attempt = chain.attempt(request, Chain.RULE_COST, Patience.AS_RULED);
            Executor resumer = attempt instanceof Waiter ? suspend(attempt, chain, suspender) : null;
            if (resumer != null) {
                return await(attempt)
                        .thenComposeAsync(
                                late -> proceed(
                                        phase, (queues, longest) -> resumer, accept(late, leg.byAddress, phase)),
                                resumer);
            }
            reply = accept(Waiter.awaitPooled(attempt), leg.byAddress, phase);
        }
        if (headersDue && response != null && !isOpen()) {
            headersDue = false;
            writeHeaders(response);
        }
        return reply == null ? PASSED : CompletableFuture.completedFuture(reply);
    }

    private @Nullable Executor suspend(Decision waiter, Chain<?> chain, Suspender suspender) {
        try {
            return suspender.suspend(
                    chain.queues(),
                    chains(route.legs(Phase.ALL)).map(Chain::longestWait).reduce(chain.longestWait(), Duration::plus));
        } catch (RuntimeException e) {
            abandon(Waiter.future(waiter));
            throw e;
        }
    }

    private CompletableFuture<Decision> await(Decision waiter) {
        CompletableFuture<Decision> decision = Waiter.future(waiter);
        awaited = decision;
        if (finished.get()) {
            abandon(decision);
        }
        return decision;
    }

    private @Nullable Reply accept(Decision decided, boolean byAddress, Phase phase) {
        // The rules that were to follow may be spent for longer. Before authentication, the user is not known.
        boolean early = phase == Phase.ADDRESS || phase == Phase.BODY;
        Chain<ClientRequest> rest = decided.outcome() != Outcome.LIMITED || route.isDecided()
                ? null
                : early ? route.leg().earlyChain(request) : route.leg().chain(request);
        Decision decision = rest == null
                ? decided
                : rest.prolong(decided, request, Chain.RULE_COST, early ? Effort.HEADER : Effort.PRINCIPAL);
        Decided earlier = latest;
        countOnce(decision, earlier);
        latest = new Decided(decision, byAddress, phase == Phase.UNREACHED, earlier);
        awaited = null;
        headersDue = true;
        if (decision.allowed()) {
            if (finished.get()) {
                decision.refund();
            }
            return null;
        }
        // There are earlier charges of this kind only if rules came to light after them, as in a forward.
        for (Decided each = earlier; each != null; each = each.earlier()) {
            if (!each.byAddress()) {
                each.decision().refund();
            }
        }
        boolean irrelevant = phase == Phase.UNREACHED && decision.outcome() == Outcome.MISSING_KEY;
        return irrelevant ? null : route.routes().replies().to(request, decision);
    }

    /** Each chain counts the request as its own. */
    private static void countOnce(Decision decision, @Nullable Decided earlier) {
        boolean counted = decision instanceof Charge || !decision.allowed();
        for (Decided each = counted ? earlier : null; each != null; each = each.earlier()) {
            if (each.decision() instanceof Charge admitted) {
                Tally.countedAgain(admitted);
                return;
            }
        }
    }

    @Override
    public List<Rule> rules(Phase phase) {
        return chains((phase == Phase.UNREACHED ? route.unreached() : route).legs(phase))
                .flatMap(chain -> chain.rules().stream())
                .toList();
    }

    /** The open rules whose conditions the request does not meet. */
    public List<Rule> leftOut() {
        return route.legs(Phase.ALL).flatMap(leg -> leg.leftOut(request)).toList();
    }

    private Stream<Chain<ClientRequest>> chains(Stream<Leg> legs) {
        return legs.flatMap(leg -> Stream.ofNullable(leg.chain(request)));
    }

    /** Tells the key under which each open rule counts the request, and charges nothing. */
    public void keys(BiConsumer<Rule, Object> out) {
        chains(route.legs(Phase.ALL)).forEach(chain -> chain.keys(request, out));
    }

    /** The rule that has refused the request, if one has. */
    public @Nullable Rule rejectedBy() {
        Decided last = latest;
        return last == null ? null : last.decision().rejectedBy();
    }

    /** Whether any rule in force has a dimension in the body. */
    public boolean mayReadBody() {
        return route.routes().readBodies;
    }

    /** Whether one of the request's open rules has. */
    public boolean readsBody() {
        return isOpen() && route.readsBody();
    }

    /** Whether rules are still to be decided. */
    public boolean isOpen() {
        return !route.isDecided() && rejectedBy() == null && !finished.get();
    }

    @Override
    public Decision decision() {
        return new RequestDecision(latest);
    }

    @Override
    public void writeHeaders(BiConsumer<String, String> setHeader) {
        Decided last = latest;
        if (last != null) {
            QuotaHeaders.write(style, last, route.policies(), setHeader);
        }
    }

    @Override
    public boolean needsFinish() {
        for (Decided each = latest; each != null; each = each.earlier()) {
            if (each.decision().needsCompletion()) {
                return true;
            }
        }
        return awaited != null;
    }

    @Override
    public void fail() {
        failed = true;
    }

    /** Says that the server could not check the client, so that the answer is neither a failure nor a success. */
    public void excuse() {
        excused = true;
    }

    /** Says that the answer proves nothing about the key, even if it looks like a success. */
    public void doubt() {
        doubted = true;
    }

    @Override
    public void finish(int status, @Nullable String location) {

        // A fallback may have answered a refusal with 200.
        int told = status < 400 && rejectedBy() != null ? Problems.status(Outcome.LIMITED) : status;
        finish(rule -> {
            CallEnd end = excused ? CallEnd.NEITHER : new Answer(request.method(), told, location, failed).under(rule);
            return doubted ? end.unproven() : end;
        });
    }

    /** For a gateway, which never tells how a request ends: it has not failed, and has proved nothing, nor how long it took. */
    public void finishUntold() {
        finish(rule -> ResolvedRule.of(rule).adapts() ? CallEnd.NEITHER : CallEnd.GLANCE);
    }

    private void finish(Function<Rule, CallEnd> endings) {
        if (finished.getAndSet(true)) {
            return;
        }
        CompletableFuture<Decision> pending = awaited;
        if (pending != null) {
            abandon(pending);
        }
        Decided last = latest;
        // A request that was turned away has tried nothing. A late refusal, though, hides what may have been a failure.
        boolean turnedAway = last != null && !last.decision().allowed() && !last.late() && !failed;
        for (Decided each = last; each != null; each = each.earlier()) {
            if (each.decision() instanceof Charge charge) {
                charge.end(
                        turnedAway
                                ? rule -> CallEnd.NEITHER
                                : each.late() ? endings.andThen(CallEnd::unproven) : endings);
            }
        }
    }

    private static void abandon(CompletableFuture<Decision> decision) {
        if (!decision.cancel(false) && !decision.isCompletedExceptionally()) {
            decision.join().refund();
        }
    }
}
