package dev.headgate.servlet;

import dev.headgate.http.Phase;
import dev.headgate.http.Reply;
import dev.headgate.http.Visit;
import dev.headgate.internal.http.RequestVisit;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One request's pass through the filter, up to the end of its response. */
final class FilterPass implements AsyncListener {
    private static final System.Logger LOG = System.getLogger(RateLimitFilter.class.getName());
    private static final int FAILED = HttpServletResponse.SC_INTERNAL_SERVER_ERROR;
    private static final long TIMEOUT_MARGIN_MILLIS = 10_000;

    private final Visit visit;
    private final ServletView view;
    private final HttpServletRequest request;
    private final HttpServletResponse response;
    private final Servlets.Served target;
    private final InitParams options;
    private boolean suspended;

    FilterPass(
            Visit visit, ServletView view, HttpServletResponse response, Servlets.Served target, InitParams options) {
        this.visit = visit;
        this.view = view;
        this.request = view.request();
        this.response = response;
        this.target = target;
        this.options = options;
    }

    /** The first pass, which sees the visit to its end. */
    void lead(FilterChain chain) throws IOException, ServletException {
        boolean broken = true;
        try {
            follow(chain);
            if (!request.isAsyncStarted()) {
                Exchanges.answerUnreached(visit, view, response);
            }
            broken = false;
        } finally {
            if (request.isAsyncStarted()) {
                request.getAsyncContext().addListener(this);
            } else {
                end(broken);
            }
        }
    }

    /** Any pass, such as a second mapping or a forward. It decides only rules that the visit has not yet met. */
    void follow(FilterChain chain) throws IOException, ServletException {
        visit.reach(target.endpoint(request.getMethod()));
        if (target.admin() && visit instanceof RequestVisit own) {
            own.spareFromBlocks();
        }
        Phase phase = phase();
        if (phase == null) {
            chain.doFilter(request, response);
            return;
        }
        CompletableFuture<@Nullable Reply> decided = visit.decide(phase, view, this::suspend);
        if (suspended) {
            var _ = decided.whenComplete(this::resume);
            return;
        }
        Reply reply = decided.join();
        if (reply == null) {
            chain.doFilter(request, response);
        } else {
            Exchanges.send(reply, response);
        }
    }

    /**
     * How far this pass decides, if at all. JAX-RS takes its requests' rules after those by address, so that path rules and
     * annotations are charged together. It takes those by address too, if only it can add CORS headers to a rejection.
     */
    private @Nullable Phase phase() {
        return switch (options.decide()) {
            case ALL -> Phase.ALL;
            case NONE -> null;
            case IP -> Phase.BODY;
            case AUTO -> !target.hasAdapter() ? Phase.ALL : leavesCorsToAdapter() ? null : Phase.BODY;
        };
    }

    private boolean leavesCorsToAdapter() {
        return options.alone()
                && request.getHeader("Origin") != null
                && visit.rules(Phase.BODY).stream()
                        .allMatch(rule -> rule.queue().isZero());
    }

    private @Nullable Executor suspend(boolean queues, Duration longest) {
        if (!request.isAsyncSupported()
                || request.getDispatcherType() != DispatcherType.REQUEST
                || "websocket".equalsIgnoreCase(request.getHeader("Upgrade"))
                || !options.mayWaitAsync(queues)) {
            return null;
        }
        AsyncContext async = request.startAsync(request, response);
        long longestMillis = longest.toMillis() + TIMEOUT_MARGIN_MILLIS;
        if (async.getTimeout() > 0 && async.getTimeout() < longestMillis) {
            async.setTimeout(longestMillis);
        }
        suspended = true;
        return Resumption.of(async);
    }

    private void resume(@Nullable Reply reply, @Nullable Throwable failure) {
        if (failure != null) {
            // A wait is cancelled only by the end of its request.
            if (!(failure.getCause() instanceof CancellationException)) {
                fail(failure);
            }
            return;
        }
        try {
            if (reply == null) {
                request.getAsyncContext().dispatch();
            } else {
                Exchanges.send(reply, response);
                request.getAsyncContext().complete();
            }
        } catch (IOException | RuntimeException e) {
            fail(e);
        }
    }

    private void fail(Throwable cause) {
        LOG.log(
                cause instanceof IOException ? Level.DEBUG : Level.WARNING,
                "A request could not go on after its wait",
                cause);
        response.setStatus(FAILED);
        request.getAsyncContext().complete();
    }

    private void end(boolean broken) {
        try {
            visit.decide(Phase.UNREACHED, view);
        } finally {
            finish(broken);
        }
    }

    /** An answer that was given stands even if the request breaks off, or hanging up would take a failure back. */
    private void finish(boolean broken) {
        int status = response.getStatus();
        boolean lost = broken && status < HttpServletResponse.SC_MULTIPLE_CHOICES && !response.isCommitted();
        visit.finish(lost ? FAILED : status, visit.needsFinish() ? response.getHeader("Location") : null);
    }

    @Override
    public void onComplete(AsyncEvent event) {
        end(false);
    }

    @Override
    public void onError(AsyncEvent event) {
        finish(true);
    }

    @Override
    public void onTimeout(AsyncEvent event) {
        // The application may still answer. Either way, completion follows.
    }

    @Override
    public void onStartAsync(AsyncEvent event) {
        event.getAsyncContext().addListener(this);
    }
}
