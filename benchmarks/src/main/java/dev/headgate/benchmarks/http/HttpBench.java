package dev.headgate.benchmarks.http;

import dev.headgate.benchmarks.decisions.Rate;
import dev.headgate.testbed.Ports;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.container.ContainerResponseFilter;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.ContextHandlerCollection;

/** Serves all cases from one Jetty, so that they share its compiled code. */
public final class HttpBench {
    private static final int WARM_UP_SECONDS = 45;
    private static final String POLICY = "RateLimit-Policy";
    private static final String QUOTA = "RateLimit";

    private record Case(String name, boolean admits, String path) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record Rejection(Map<String, String> headers, byte[] body) {}

    private final List<Case> cases = new ArrayList<>();
    private final ContextHandlerCollection contexts = new ContextHandlerCollection();
    /** Copied from one of Headgate's answers, to show what sending them costs with no limiter at all. */
    private volatile String policy = "";

    private volatile String quota = "";
    private volatile Rejection rejection = new Rejection(Map.of(), new byte[0]);

    private HttpBench() {}

    /** Takes {@code servlet} or {@code jaxrs}, and prints the results as Markdown. */
    public static void main(String[] args) throws Exception {
        try (var site = new Site()) {
            var bench = new HttpBench();
            bench.run(args[0].equals("servlet") ? bench.servletCases(site) : bench.jaxRsCases(site));
        }
    }

    private String servletCases(Site site) {
        Filter headersOnly = (request, response, chain) -> {
            ((HttpServletResponse) response).setHeader(POLICY, policy);
            ((HttpServletResponse) response).setHeader(QUOTA, quota);
            chain.doFilter(request, response);
        };
        add("no rules", true, Site.servlet());
        add("Headgate", true, site.headgateFilter(false, Rate.AMPLE));
        add("Headgate + Redis", true, site.headgateFilter(true, Rate.AMPLE));
        add("no rules, but Headgate's two headers as constants", true, Site.servlet(headersOnly));
        add("Bucket4j filter", true, Site.servlet(new Bucket4jFilter(Rate.AMPLE)));
        add("DoSFilter (one rule)", true, Site.dosFilter(1_000_000));
        add("Headgate, rejecting", false, site.headgateFilter(false, Rate.SCARCE));
        add("no rules, but Headgate's rejection as a constant", false, Site.servlet(this::rejectAll));
        add("Bucket4j filter, rejecting", false, Site.servlet(new Bucket4jFilter(Rate.SCARCE)));
        add("DoSFilter, rejecting", false, Site.dosFilter(1));
        return "Five rules in a servlet filter on Jetty";
    }

    private void rejectAll(ServletRequest request, ServletResponse response, FilterChain chain) throws IOException {
        Rejection copy = rejection;
        ((HttpServletResponse) response).setStatus(429);
        copy.headers.forEach(((HttpServletResponse) response)::setHeader);
        response.setContentLength(copy.body.length);
        response.getOutputStream().write(copy.body);
    }

    private String jaxRsCases(Site site) {
        ContainerResponseFilter headersOnly = (request, response) -> {
            response.getHeaders().putSingle(POLICY, policy);
            response.getHeaders().putSingle(QUOTA, quota);
        };
        add("no rules", true, Site.jaxRs());
        add("Headgate", true, site.headgateFeature(false, Rate.AMPLE));
        add("Headgate + Redis", true, site.headgateFeature(true, Rate.AMPLE));
        add("no rules, but Headgate's two headers as constants", true, Site.jaxRs(headersOnly));
        add("Headgate, rejecting", false, site.headgateFeature(false, Rate.SCARCE));
        return "Five annotations on Jetty and Jersey";
    }

    private void add(String name, boolean admits, ServletContextHandler context) {
        context.setContextPath("/" + cases.size());
        contexts.addHandler(context);
        cases.add(new Case(name, admits, context.getContextPath() + "/orders"));
    }

    private void run(String title) throws Exception {
        var server = new Server();
        var connector = new ServerConnector(server);
        connector.setHost(Ports.LOOPBACK);
        server.addConnector(connector);
        server.setHandler(contexts);
        server.start();
        try {
            String origin = "http://" + Ports.LOOPBACK + ":" + connector.getLocalPort();
            checkHeaders(origin);
            copyRejection(origin);
            var rounds = new Rounds();
            cases.forEach(each -> rounds.add(each.name, each.admits, origin + each.path, HttpBench::cpu));
            rounds.run(title, WARM_UP_SECONDS);
        } finally {
            server.stop();
        }
    }

    private static Duration cpu() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    private void checkHeaders(String origin) throws Exception {
        HttpHeaders ours = checkRules(origin + cases.get(0).path, origin + cases.get(1).path);
        policy = ours.firstValue(POLICY).orElseThrow();
        quota = ours.firstValue(QUOTA).orElseThrow();
    }

    /** Returns the headers of the limited case. */
    static HttpHeaders checkRules(String bare, String limited) throws Exception {
        HttpHeaders ours = get(limited).headers();
        if (ours.firstValue(POLICY).orElse("").chars().filter(c -> c == ',').count() != 4
                || get(bare).headers().firstValue(POLICY).isPresent()) {
            throw new IllegalStateException("Headgate must apply five rules, and the first case none: " + ours);
        }
        return ours;
    }

    private void copyRejection(String origin) throws Exception {
        String url =
                origin + cases.stream().filter(each -> !each.admits).findFirst().orElseThrow().path;
        HttpResponse<byte[]> answer = get(url);
        while (answer.statusCode() == 200) {
            answer = get(url);
        }
        Map<String, String> headers = new LinkedHashMap<>();
        for (String name : List.of(POLICY, QUOTA, "Content-Type", "Cache-Control", "Retry-After")) {
            headers.put(name, answer.headers().firstValue(name).orElseThrow());
        }
        rejection = new Rejection(headers, answer.body());
    }

    private static HttpResponse<byte[]> get(String url) throws Exception {
        var request = HttpRequest.newBuilder(URI.create(url)).headers(Site.USER, "user", Site.TENANT, "tenant");
        return HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    }
}
