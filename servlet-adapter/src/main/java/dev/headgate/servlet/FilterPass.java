package dev.headgate.servlet;

import dev.headgate.decision.Decision;
import dev.headgate.http.Phase;
import dev.headgate.http.Reply;
import dev.headgate.http.Visit;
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
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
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
    private @Nullable AsyncContext waiting;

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
        visit.own(response::setHeader);
        int status = FAILED;
        try {
            follow(chain);
            if (visit.isOpen() && !request.isAsyncStarted()) {
                answerUnreached();
            }
            status = response.getStatus();
        } finally {
            if (request.isAsyncStarted()) {
                request.getAsyncContext().addListener(this);
            } else {
                end(status);
            }
        }
    }

    /** Any pass, such as a second mapping or a forward. It decides only rules that the visit has not yet met. */
    void follow(FilterChain chain) throws IOException, ServletException {
        visit.readFrom(view);
        visit.reach(target.endpoint(request.getMethod()));
        if (decide(Phase.ADDRESS) && decide(Phase.MAIN)) {
            if (!visit.isOpen()) {
                visit.writeHeaders();
            }
            chain.doFilter(request, response);
        }
    }

    /** Returns whether the caller goes on with the request; if not, it has been answered or is waiting. */
    private boolean decide(Phase stage) throws IOException {
        if (!isMine(stage)) {
            return true;
        }
        boolean mainFollows = stage == Phase.ADDRESS && isMine(Phase.MAIN);
        if (!visit.mayWait(stage) || !canWaitAsync(visit.queues(stage))) {
            return passes(visit.decide(stage, mainFollows));
        }
        CompletableFuture<Decision> decision = visit.decideAsync(stage);
        if (decision.isDone()) {
            return passes(visit.accept(stage, decision.join(), mainFollows));
        }
        if (waiting == null) {
            long longestMillis = visit.longestWait().toMillis() + TIMEOUT_MARGIN_MILLIS;
            waiting = request.startAsync(request, response);
            if (waiting.getTimeout() > 0 && waiting.getTimeout() < longestMillis) {
                waiting.setTimeout(longestMillis);
            }
        }
        AsyncContext async = waiting;
        var unused = decision.whenComplete((result, failure) -> {
            if (!decision.isCancelled()) {
                async.start(() -> resume(async, stage, decision));
            }
        });
        return false;
    }

    /**
     * JAX-RS takes the main stage of its requests, so that path rules and annotations are charged together. It also
     * takes the address stage of a cross-origin request when only it can add CORS headers to a rejection.
     */
    private boolean isMine(Phase stage) {
        return switch (options.decide()) {
            case ALL -> true;
            case NONE -> false;
            case IP -> stage == Phase.ADDRESS;
            case AUTO ->
                !target.hasAdapter()
                        || (stage == Phase.ADDRESS
                                && (!options.alone() || request.getHeader("Origin") == null || visit.queues(stage)));
        };
    }

    private boolean canWaitAsync(boolean queues) {
        return waiting != null
                || (request.isAsyncSupported()
                        && request.getDispatcherType() == DispatcherType.REQUEST
                        && !"websocket".equalsIgnoreCase(request.getHeader("Upgrade"))
                        && options.mayWaitAsync(queues));
    }

    private void resume(AsyncContext async, Phase stage, CompletableFuture<Decision> decision) {
        try {
            if (passes(visit.accept(stage, decision.join())) && decide(Phase.MAIN)) {
                visit.writeHeaders();
                async.dispatch();
            }
        } catch (IOException | RuntimeException e) {
            LOG.log(
                    e instanceof IOException ? Level.DEBUG : Level.WARNING,
                    "A request could not go on after its wait",
                    e);
            response.setStatus(FAILED);
            async.complete();
        }
    }

    private boolean passes(@Nullable Reply reply) throws IOException {
        if (reply == null) {
            return true;
        }
        Exchanges.send(visit, reply, response);
        if (waiting != null) {
            waiting.complete();
        }
        return false;
    }

    /** A later filter answered before the main stage was reached. */
    private void answerUnreached() throws IOException {
        visit.readFrom(view);
        Reply reply = visit.decideUnreached();
        if (response.isCommitted()) {
            return;
        }
        if (reply != null) {
            resetKeepingCors();
        }
        if (passes(reply)) {
            visit.writeHeaders();
        }
    }

    /** A cookie or a redirect of the replaced answer would tell what the limit is there to hide. */
    private void resetKeepingCors() {
        Map<String, String> cors = new HashMap<>();
        for (String name : response.getHeaderNames()) {
            if (name.matches("(?i)Access-Control-.*|Vary")) {
                cors.put(name, String.join(", ", response.getHeaders(name)));
            }
        }
        response.reset();
        cors.forEach(response::setHeader);
    }

    private void end(int status) {
        try {
            if (visit.isOpen()) {
                visit.readFrom(view);
                visit.decideUnreached();
            }
        } finally {
            visit.finish(status);
        }
    }

    @Override
    public void onComplete(AsyncEvent event) {
        end(response.getStatus());
    }

    @Override
    public void onError(AsyncEvent event) {
        visit.finish(FAILED);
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
