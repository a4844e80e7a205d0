package dev.headgate.server.service;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.protobuf.UInt64Value;
import dev.headgate.Headgate;
import dev.headgate.Limit;
import dev.headgate.Limits;
import dev.headgate.admin.Access;
import dev.headgate.annotations.By;
import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.http.RawRequest;
import dev.headgate.http.Reply;
import dev.headgate.http.Visit;
import dev.headgate.live.Governance;
import dev.headgate.live.Signature;
import dev.headgate.server.Servers;
import dev.headgate.server.Wire;
import dev.headgate.testbed.Resources;
import dev.headgate.time.FakeClock;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitRequest;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitResponse;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitResponse.Code;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitServiceGrpc;
import io.grpc.ManagedChannel;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One way to call Headgate, with a limiter and a clock of its own. */
final class EntryPoint implements AutoCloseable {
    enum Kind {
        LIMITS,
        LIMITS_ASYNC,
        LIMIT,
        LIMIT_ASYNC,
        HTTP,
        CHECK,
        JSON,
        GRPC;

        boolean takes(Story story) {
            return switch (this) {
                case LIMIT, LIMIT_ASYNC -> story.rules().size() == 1;
                case LIMITS_ASYNC, CHECK -> !story.hasCosts();
                case GRPC -> !story.asksWhatIsLeft();
                default -> true;
            };
        }
    }

    static final String CLIENT = "192.0.2.1";
    private static final String CONFIG = """
            trustedProxies: [127.0.0.1]
            dimensions: {user: 'header:user', tenant: 'header:tenant', plan: 'header:plan'}
            rules: %s
            """;

    private final Kind kind;
    private final FakeClock clock = new FakeClock();
    private final Resources resources = new Resources();
    private final Headgate headgate;
    private final Service service;
    private final ManagedChannel channel;

    EntryPoint(Kind kind, List<Story> stories, Path history) {
        this.kind = kind;
        String function = kind == Kind.HTTP ? "weight" : null;
        Headgate.Builder builder = Headgate.builder()
                .configText(CONFIG.formatted(
                        stories.stream().flatMap(story -> story.yaml(function)).toList()))
                .cost("weight", request -> Long.parseLong(request.query("cost")))
                .settings(settings -> settings.history(history))
                .metrics(new SimpleMeterRegistry())
                .clock(clock);
        boolean served = kind == Kind.CHECK || kind == Kind.JSON || kind == Kind.GRPC;
        service = served ? resources.add(Servers.start(builder, kind == Kind.GRPC ? 0 : null, Access.none())) : null;
        headgate = served ? service.headgate() : resources.add(builder.build());
        channel = kind == Kind.GRPC ? connect(service.grpcPort()) : null;
        String canaries = "rules: " + stories.stream().flatMap(Story::canaries).toList();
        headgate.operations()
                .governance()
                .publish(new Signature("on-call", "a test"), 0, canaries, Story.CANARY_PERCENT, null);
    }

    /** Makes a story's calls. They start on a full hour, so the stories before it have no bearing on its windows. */
    List<Told> play(Story story) {
        long hour = Duration.ofHours(1).toMillis();
        clock.advance(Duration.ofMillis(hour - clock.epochMillis() % hour));
        List<Told> answers = new ArrayList<>();
        for (Story.Call call : story.calls()) {
            clock.advance(call.after());
            answers.add(
                    switch (kind) {
                        case LIMITS, LIMITS_ASYNC -> Told.of(limits(story, call));
                        case LIMIT, LIMIT_ASYNC -> Told.of(limit(story.rules().get(0), call));
                        case HTTP -> http(story, call);
                        case CHECK -> check(story, call);
                        case JSON -> json(story, call);
                        case GRPC -> grpc(story, call);
                    });
        }
        return answers;
    }

    Governance governance() {
        return headgate.operations().governance();
    }

    long refusedByCanaries() {
        return headgate.operations().overview().canary().stream()
                .mapToLong(trial -> trial.canaryRejected())
                .sum();
    }

    @Override
    public void close() {
        resources.close();
    }

    private Decision limits(Story story, Story.Call call) {
        Limits limits = headgate.limits(
                        story.rules().stream().map(Story.Rule::name).toArray(String[]::new))
                .by(By.USER, By.PLAN, By.TENANT);
        String[] values = limits.dimensions().stream().map(call.values()::get).toArray(String[]::new);
        if (kind == Kind.LIMITS_ASYNC) {
            return limits.tryAcquireAsync(values).toCompletableFuture().join();
        }
        return call.cost() == null
                ? limits.tryAcquire(values)
                : limits.tryAcquire(call.cost().longValue(), values);
    }

    private Decision limit(Story.Rule rule, Story.Call call) {
        Limit limit = headgate.limit(rule.name()).forPlan(call.plan());
        List<String> key = rule.by().stream().map(call.values()::get).toList();
        if (kind == Kind.LIMIT_ASYNC) {
            long cost = call.cost() == null ? rule.cost() : call.cost();
            return limit.acquireAsync(key, cost, Duration.ZERO)
                    .toCompletableFuture()
                    .join();
        }
        if (call.cost() != null) {
            return key.size() == 1 ? limit.tryAcquire(key.get(0), call.cost()) : limit.tryAcquire(key, call.cost());
        }
        return switch (key.size()) {
            case 0 -> limit.tryAcquire();
            case 1 -> limit.tryAcquire(key.get(0));
            default -> limit.tryAcquire(key);
        };
    }

    private Told http(Story story, Story.Call call) {
        Visit visit = headgate.http().begin(new Get(story.path(), call));
        Reply reply = visit.decide();
        Map<String, String> headers = new HashMap<>(reply == null ? Map.of() : reply.headers());
        visit.writeHeaders(headers::put);
        int status = reply == null ? 200 : reply.status();
        visit.finish(status);
        return Told.of(status, headers);
    }

    private Told check(Story story, Story.Call call) {
        List<String> headers = new ArrayList<>(
                List.of("X-Forwarded-Method: GET", "X-Forwarded-Uri: " + story.path(), "X-Forwarded-For: " + CLIENT));
        call.values().forEach((name, value) -> headers.add(name + ": " + value));
        Wire.Answer answer = Wire.get(service.port(), "/check", headers.toArray(String[]::new));
        return Told.of(answer.status(), answer.headers());
    }

    private Told json(Story story, Story.Call call) {
        var batch = JsonNodeFactory.instance.objectNode();
        var items = batch.putArray("items");
        for (Story.Rule rule : story.rules()) {
            var key = items.addObject()
                    .put("rule", rule.name())
                    .put("cost", call.cost())
                    .putObject("key");
            entries(rule, call).forEach(key::put);
        }
        JsonNode sent = items.size() == 1 ? items.get(0) : batch;
        Wire.Answer answer = Wire.post(service.port(), "/v1/acquire", sent.toString());
        JsonNode body = answer.json();
        assertThat(body.has("allowed")).as(answer.body()).isTrue();
        Told told = Told.of(answer.status(), answer.headers())
                .withWait(
                        Duration.ofMillis(1),
                        Duration.ofMillis(body.path("retryAfterMillis").asLong()));
        if (answer.status() == 200) {
            assertTightestIs(told, body.findValues("remaining").stream().map(JsonNode::asLong));
        }
        return told;
    }

    private Told grpc(Story story, Story.Call call) {
        var request = RateLimitRequest.newBuilder().setDomain("edge");
        for (Story.Rule rule : story.rules()) {
            var descriptor = request.addDescriptorsBuilder();
            descriptor.addEntriesBuilder().setKey("rule").setValue(rule.name());
            entries(rule, call)
                    .forEach((name, value) ->
                            descriptor.addEntriesBuilder().setKey(name).setValue(value));
            if (call.cost() != null) {
                descriptor.setHitsAddend(UInt64Value.of(call.cost()));
            }
        }
        RateLimitResponse response =
                RateLimitServiceGrpc.newBlockingStub(channel).shouldRateLimit(request.build());
        Map<String, String> headers = new HashMap<>();
        response.getResponseHeadersToAddList().forEach(header -> headers.put(header.getKey(), header.getValue()));
        if (response.getOverallCode() != Code.OK) {
            boolean waits = headers.containsKey("Retry-After");
            return Told.of(waits ? Set.of(Outcome.LIMITED) : Set.of(Outcome.MISSING_KEY, Outcome.TOO_COSTLY), headers);
        }
        Told told = Told.of(200, headers);
        assertTightestIs(
                told,
                response.getStatusesList().stream()
                        .filter(status -> status.hasCurrentLimit())
                        .map(status -> (long) status.getLimitRemaining()));
        return told;
    }

    private static void assertTightestIs(Told inHeaders, Stream<Long> inBody) {
        assertThat(inBody.min(Long::compare).orElse(null))
                .as("the least that the body says is left")
                .isEqualTo(inHeaders.remaining());
    }

    private static Map<String, String> entries(Story.Rule rule, Story.Call call) {
        Map<String, String> entries = new TreeMap<>(call.values());
        entries.keySet()
                .removeIf(name -> !name.equals(By.PLAN)
                        && !name.equals(By.IP)
                        && !rule.by().contains(name));
        return entries;
    }

    private ManagedChannel connect(int port) {
        ManagedChannel opened = NettyChannelBuilder.forAddress(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
                .usePlaintext()
                .build();
        resources.add(opened::shutdownNow);
        return opened;
    }

    private record Get(String path, Story.Call call) implements RawRequest {
        @Override
        public String method() {
            return "GET";
        }

        @Override
        public String queryString() {
            return "cost=" + call.cost();
        }

        @Override
        public String header(String name) {
            return call.values().get(name.toLowerCase(Locale.ROOT));
        }

        @Override
        public List<String> headers(String name) {
            return Stream.ofNullable(header(name)).toList();
        }

        @Override
        public String peer() {
            return CLIENT;
        }
    }
}
