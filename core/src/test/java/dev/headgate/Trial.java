package dev.headgate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.http.RawRequest;
import dev.headgate.http.Reply;
import dev.headgate.http.Visit;
import dev.headgate.live.Signature;
import dev.headgate.time.FakeClock;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A limiter on a fake clock, which a test reaches only as an application and its operator can. */
final class Trial implements AutoCloseable {
    /** The status is 200 if the request was let through. */
    record Response(int status, Map<String, String> headers, String body) {}

    final FakeClock clock = new FakeClock();
    final SimpleMeterRegistry meters = new SimpleMeterRegistry();
    final Headgate headgate;
    String peer = "192.0.2.1";

    Trial(Path history, String rules) {
        this(history, rules, builder -> {});
    }

    /** The dimensions user, tenant and plan are the headers of those names; the cost function weight reads one too. */
    Trial(Path history, String rules, Consumer<Headgate.Builder> more) {
        Headgate.Builder builder = Headgate.builder()
                .configText("rules: [" + rules + "]")
                .dimension("user", "header:user")
                .dimension("tenant", "header:tenant")
                .dimension("plan", "header:plan")
                .cost("weight", request -> Long.parseLong(request.header("weight")))
                .settings(settings -> settings.history(history))
                .metrics(meters)
                .clock(clock);
        more.accept(builder);
        headgate = builder.build();
    }

    void publish(String rules) {
        publish(rules, 100);
    }

    void publish(String rules, int canaryPercent) {
        var governance = headgate.operations().governance();
        governance.publish(
                new Signature("on-call", "a test"),
                governance.latest().version(),
                "rules: [" + rules + "]",
                canaryPercent,
                null);
    }

    /** Sends a request, with headers as names and values in turn. */
    Response get(String path, String... headers) {
        return send("GET", path, 200, null, headers);
    }

    /** The same with any method, and with the answer that the application gives if it is asked. */
    Response send(String method, String path, int status, String location, String... headers) {
        Map<String, String> sent = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (int i = 0; i < headers.length; i += 2) {
            sent.put(headers[i], headers[i + 1]);
        }
        Visit visit = headgate.http().begin(new Sent(method, path, sent, peer));
        Reply reply = visit.decide();
        Map<String, String> received = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        visit.writeHeaders(received::put);
        if (reply == null) {
            visit.finish(status, location);
            return new Response(status, received, "");
        }
        received.putAll(reply.headers());
        visit.finish(reply.status());
        return new Response(reply.status(), received, new String(reply.body(), UTF_8));
    }

    @Override
    public void close() {
        headgate.close();
    }

    record Sent(String method, String path, Map<String, String> sent, String peer) implements RawRequest {

        @Override
        public String queryString() {
            return null;
        }

        @Override
        public String header(String name) {
            return sent.get(name);
        }

        @Override
        public List<String> headers(String name) {
            return Stream.ofNullable(header(name)).toList();
        }
    }
}
