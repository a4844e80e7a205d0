package dev.headgate.server.service;

import dev.headgate.http.Phase;
import dev.headgate.http.Reply;
import dev.headgate.internal.http.RequestLimiter;
import dev.headgate.internal.http.RequestVisit;
import dev.headgate.internal.syntax.Words;
import dev.headgate.server.request.Described;
import dev.headgate.server.request.Target;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.ConnectionMetaData;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/** Forward auth: a gateway describes a request in headers, and passes it on if the answer is 200. Never blocks. */
final class Check {
    /** nginx takes only 401 and 403 for a denial, so it gets 403, with the true status in this header. */
    private static final String STATUS = "X-Headgate-Status";

    private static final String METHOD = "X-Forwarded-Method";
    private static final String URI = "X-Forwarded-Uri";
    private static final String TRUSTED_PEER = Check.class.getName();

    private final RequestLimiter limiter;
    private final boolean nginx;
    private final AtomicBoolean warned = new AtomicBoolean();

    Check(RequestLimiter limiter, boolean nginx) {
        this.limiter = limiter;
        this.nginx = nginx;
    }

    void handle(Request request, Response response, Callback callback) {
        RequestVisit visit;
        try {
            visit = limiter.begin(forwarded(request), response.getHeaders()::add);
        } catch (Refused refused) {
            JsonBodies.refuse(response, denial(response, refused.status()), refused, callback);
            return;
        }
        var decided = visit.decide(Phase.ALL, null, (queues, longest) -> {
            Waits.keepOpen(request, visit::finishUntold);
            return Runnable::run;
        });
        if (decided.isDone() && !decided.isCompletedExceptionally()) {
            answer(visit, decided.join(), response, callback);
        } else {
            Waits.then(decided, callback, reply -> answer(visit, reply, response, callback));
        }
    }

    private void answer(RequestVisit visit, @Nullable Reply reply, Response response, Callback callback) {
        // No gateway reports the end of a request, so a permit would be held until it expired.
        visit.finishUntold();
        if (reply == null) {
            callback.succeeded();
            return;
        }
        reply.headers().forEach(response.getHeaders()::put);
        response.setStatus(denial(response, reply.status()));
        // nginx reads no body from this call, and drops a connection on which one is left.
        response.write(true, nginx ? null : ByteBuffer.wrap(reply.body()), callback);
    }

    private int denial(Response response, int status) {
        if (nginx) {
            response.getHeaders().put(STATUS, status);
        }
        return nginx ? HttpStatus.FORBIDDEN_403 : status;
    }

    private Forwarded forwarded(Request request) {
        String peer = trustedPeer(request);
        HttpFields fields = request.getHeaders();
        String uri = required(fields, URI);
        Target target = Target.parse(uri);
        if (target == null) {
            throw Refused.malformed(URI + " must start with a slash, but is " + Words.quote(uri));
        }
        if (Target.climbsWithinASegment(uri)) {
            throw Refused.malformed("The path has .. beside an encoded slash, which servers read in different ways");
        }
        return new Forwarded(required(fields, METHOD), target, peer, fields);
    }

    /** Refuses a stranger. Ignoring only its headers would match no rule, and so let everything through unseen. */
    private String trustedPeer(Request request) {
        ConnectionMetaData connection = request.getConnectionMetaData();
        if (connection.getAttribute(TRUSTED_PEER) instanceof String known) {
            return known;
        }
        String peer = Request.getRemoteAddr(request);
        if (!limiter.trusts(peer)) {
            String detail = peer + " is not among the trustedProxies of the limiter's headgate.yaml";
            if (!warned.getAndSet(true)) {
                System.getLogger(Check.class.getName()).log(Level.WARNING, "Refused a check: " + detail);
            }
            throw new Refused(HttpStatus.FORBIDDEN_403, detail);
        }
        connection.setAttribute(TRUSTED_PEER, peer);
        return peer;
    }

    private static String required(HttpFields fields, String name) {
        String value = fields.get(name);
        if (value == null || value.isEmpty()) {
            throw Refused.malformed("The gateway must send " + name);
        }
        return value;
    }

    private record Forwarded(String method, Target target, String peer, HttpFields fields) implements Described {
        @Override
        public @Nullable String header(String name) {
            return fields.get(name);
        }

        @Override
        public @Nullable String host() {
            return fields.get("X-Forwarded-Host");
        }

        @Override
        public List<String> headers(String name) {
            return fields.getValuesList(name);
        }
    }
}
