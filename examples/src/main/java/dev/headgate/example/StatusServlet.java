package dev.headgate.example;

import dev.headgate.servlet.RateLimitFilter;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Serves /health, which is 200 also while Redis is down, and /metrics for Prometheus. */
public final class StatusServlet extends HttpServlet {
    static final String METRICS = "metrics";

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (request.getServletPath().equals("/metrics")) {
            response.setContentType("text/plain; version=0.0.4; charset=utf-8");
            ((PrometheusMeterRegistry) getServletContext().getAttribute(METRICS)).scrape(response.getOutputStream());
        } else {
            response.setContentType("text/plain; charset=utf-8");
            response.getWriter()
                    .println(RateLimitFilter.headgate(getServletContext()).health());
        }
    }
}
