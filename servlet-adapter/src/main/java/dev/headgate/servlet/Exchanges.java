package dev.headgate.servlet;

import dev.headgate.http.RawRequest;
import dev.headgate.http.Reply;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;

/** For adapters of frameworks that run behind {@link RateLimitFilter}: reads requests and answers them as it does. */
public final class Exchanges {
    private Exchanges() {}

    /** The request as rules read it, with the variables of the framework's own path template. */
    public static RawRequest view(HttpServletRequest request, Map<?, ?> pathVariables) {
        return new ServletView(request, pathVariables);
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
