package dev.headgate.servlet;

import dev.headgate.http.Phase;
import dev.headgate.http.RawRequest;
import dev.headgate.http.Reply;
import dev.headgate.http.Visit;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** For adapters of frameworks that run behind {@link RateLimitFilter}: reads requests and answers them as it does. */
public final class Exchanges {
    private Exchanges() {}

    /** The request as rules read it, with the variables of the framework's own path template. */
    public static RawRequest view(HttpServletRequest request, Map<?, ?> pathVariables) {
        return new ServletView(request, pathVariables);
    }

    /** Charges a request that was answered before its last rules were reached. A rejection replaces that answer. */
    public static void answerUnreached(Visit visit, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        answerUnreached(visit, view(request, Map.of()), response);
    }

    static void answerUnreached(Visit visit, RawRequest view, HttpServletResponse response) throws IOException {
        Reply reply = visit.decide(Phase.UNREACHED, view);
        if (reply != null && !response.isCommitted()) {
            resetKeepingCors(response);
            visit.writeHeaders(response::setHeader);
            send(reply, response);
        }
    }

    /** A cookie or a redirect of the replaced answer would tell what the limit is there to hide. */
    private static void resetKeepingCors(HttpServletResponse response) {
        Map<String, String> cors = new HashMap<>();
        for (String name : response.getHeaderNames()) {
            if (name.matches("(?i)Access-Control-.*|Vary")) {
                cors.put(name, String.join(", ", response.getHeaders(name)));
            }
        }
        response.reset();
        cors.forEach(response::setHeader);
    }

    /** Answers a request that is not let through. */
    public static void send(Reply reply, HttpServletResponse response) throws IOException {
        // No reset, which would drop the CORS headers of an earlier filter.
        response.setStatus(reply.status());
        reply.headers().forEach((name, value) -> {
            if (name.equalsIgnoreCase(Reply.EXPOSE_HEADERS)) {
                response.addHeader(name, value);
            } else {
                response.setHeader(name, value);
            }
        });
        byte[] body = reply.body();
        response.setContentLength(body.length);
        response.getOutputStream().write(body);
    }
}
