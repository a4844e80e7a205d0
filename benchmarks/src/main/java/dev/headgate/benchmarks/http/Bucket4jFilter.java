package dev.headgate.benchmarks.http;

import dev.headgate.benchmarks.decisions.Contender;
import dev.headgate.benchmarks.decisions.Keeping;
import dev.headgate.benchmarks.decisions.Rate;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.ConsumptionProbe;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;

/** The same five limits as a user would write them with Bucket4j: one header, and a 429 with no body. */
final class Bucket4jFilter extends HttpFilter {
    private final List<Function<String, Bucket>> rules;

    Bucket4jFilter(Rate perUser) {
        rules = Stream.of(Rate.AMPLE, Rate.AMPLE, Rate.AMPLE, Rate.AMPLE, perUser)
                .map(rate -> Contender.BUCKET4J.buckets(rate, Keeping.MAP))
                .toList();
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        String[] keys = {
            "",
            request.getServletPath(),
            request.getHeader(Site.FORWARDED),
            request.getHeader(Site.TENANT),
            request.getHeader(Site.USER)
        };
        long remaining = Long.MAX_VALUE;
        for (int i = 0; i < keys.length; i++) {
            ConsumptionProbe probe = rules.get(i).apply(keys[i]).tryConsumeAndReturnRemaining(1);
            if (!probe.isConsumed()) {
                long seconds = TimeUnit.NANOSECONDS.toSeconds(probe.getNanosToWaitForRefill()) + 1;
                response.setStatus(429);
                response.setHeader("Retry-After", Long.toString(seconds));
                return;
            }
            remaining = Math.min(remaining, probe.getRemainingTokens());
        }
        response.setHeader("X-RateLimit-Remaining", Long.toString(remaining));
        chain.doFilter(request, response);
    }
}
