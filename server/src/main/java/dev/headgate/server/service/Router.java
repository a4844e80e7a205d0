package dev.headgate.server.service;

import dev.headgate.Headgate;
import dev.headgate.health.Health;
import dev.headgate.internal.http.RequestLimiter;
import dev.headgate.internal.syntax.Words;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Answers checks on the thread that read them, and hands all that may block to the pool. */
final class Router extends Handler.Wrapper {
    private static final List<String> PATHS = List.of(
            "/check",
            "/check/nginx",
            "/v1/acquire",
            "/v1/release",
            "/v1/charge",
            "/v1/pause",
            "/health",
            "/ping",
            "/metrics",
            Service.DASHBOARD);

    private final Headgate headgate;
    private final PrometheusMeterRegistry metrics;
    private final CallerCheck callers;
    private final Check check;
    private final Check nginxCheck;
    private final Acquire acquire;

    Router(
            Headgate headgate,
            Supplier<Catalog> catalog,
            PrometheusMeterRegistry metrics,
            CallerCheck callers,
            Handler admin) {
        super(admin);
        this.headgate = headgate;
        this.metrics = metrics;
        this.callers = callers;
        this.check = new Check(RequestLimiter.of(headgate.http()), false);
        this.nginxCheck = new Check(RequestLimiter.of(headgate.http()), true);
        this.acquire = new Acquire(catalog, new Leases(headgate.settings().maxKeys()));
    }

    @Override
    public InvocationType getInvocationType() {
        return InvocationType.NON_BLOCKING;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        String path = String.valueOf(request.getHttpURI().getPath());
        switch (path) {
            case "/check" -> check.handle(request, response, callback);
            case "/check/nginx" -> nginxCheck.handle(request, response, callback);
            case "/ping" -> callback.succeeded();
            default -> request.getContext().execute(() -> handleBlocking(path, request, response, callback));
        }
        return true;
    }

    private void handleBlocking(String path, Request request, Response response, Callback callback) {
        try {
            switch (path) {
                case "/v1/acquire" -> acquire.acquire(admitted("POST", request, response), response, callback);
                case "/v1/release" -> acquire.release(admitted("POST", request, response), response, callback);
                case "/v1/charge" -> acquire.charge(admitted("POST", request, response), response, callback);
                case "/v1/pause" -> acquire.pause(admitted("POST", request, response), response, callback);
                case "/metrics" -> {
                    admitted("GET", request, response);
                    metrics(response, callback);
                }
                case "/health" -> health(response, callback);
                case "/" -> {
                    response.setStatus(HttpStatus.FOUND_302);
                    response.getHeaders().put(HttpHeader.LOCATION, Service.DASHBOARD);
                    callback.succeeded();
                }
                default -> {
                    if (!super.handle(request, response, callback)) {
                        throw new Refused(404, "Nothing is at " + Words.quote(path) + "; this server has " + PATHS);
                    }
                }
            }
        } catch (Refused refused) {
            JsonBodies.refuse(response, refused.status(), refused, callback);
        } catch (Throwable failure) {
            callback.failed(failure);
        }
    }

    private Request admitted(String method, Request request, Response response) {
        callers.check(request.getConnectionMetaData().getRemoteSocketAddress(), request.getHeaders()::get);
        if (!request.getMethod().equals(method)) {
            response.getHeaders().put(HttpHeader.ALLOW, method);
            throw new Refused(HttpStatus.METHOD_NOT_ALLOWED_405, "Use " + method);
        }
        return request;
    }

    private void metrics(Response response, Callback callback) {
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8");
        Content.Sink.write(response, true, metrics.scrape(), callback);
    }

    /** Always 200: a server that has lost Redis still decides, and must not be taken out of service for it. */
    private void health(Response response, Callback callback) {
        Health health = headgate.health();
        var body = JsonBodies.object()
                .put("status", "up")
                .put("fleet", Words.of(health.state()))
                .put("nodes", health.nodes());
        health.problems().forEach(body.putArray("problems")::add);
        JsonBodies.send(response, HttpStatus.OK_200, body, callback);
    }
}
