package dev.headgate.quarkus;

import dev.headgate.http.Visit;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Finishes a visit, also if its client hangs up. It looks for that now and then, since a response has room for one
 * handler of its closing, and Quarkus and the application each put theirs there.
 */
final class VisitEnd {
    private static final long LOOK_MILLIS = 100;

    private enum Progress {
        OPEN,
        /** Hanging up does not stop a resource method, so it must not free the permit. */
        WORKING,
        OVER
    }

    private final Visit visit;
    private final RoutingContext routing;
    private final AtomicReference<Progress> progress = new AtomicReference<>(Progress.OPEN);
    private volatile long timer = -1;

    VisitEnd(Visit visit, RoutingContext routing) {
        this.visit = visit;
        this.routing = routing;
    }

    void watch() {
        if (timer < 0) {
            timer = routing.vertx().setPeriodic(LOOK_MILLIS, this::look);
        }
    }

    boolean isWatching() {
        return timer >= 0;
    }

    boolean isOver() {
        return progress.get() == Progress.OVER;
    }

    /** Returns false if the client has gone, and its permits with it. */
    boolean beginWork() {
        if (routing.response().closed()) {
            finish(500);
        }
        return progress.updateAndGet(now -> now == Progress.OVER ? now : Progress.WORKING) == Progress.WORKING;
    }

    void endWork() {
        progress.compareAndSet(Progress.WORKING, Progress.OPEN);
    }

    void finish(int status) {
        progress.set(Progress.OVER);
        if (timer >= 0) {
            routing.vertx().cancelTimer(timer);
        }
        visit.finish(status, routing.response().headers().get("Location"));
    }

    private void look(long id) {
        HttpServerResponse response = routing.response();
        if (isOver()) {
            routing.vertx().cancelTimer(id);
        } else if (response.closed() && !response.ended()) {
            // A stream may have no end of its own.
            boolean streaming = response.headWritten();
            if (streaming || progress.compareAndSet(Progress.OPEN, Progress.OVER)) {
                finish(streaming ? response.getStatusCode() : 500);
            }
        }
    }
}
