package dev.headgate.server.service;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.internal.engine.Bundle;
import dev.headgate.internal.engine.Chain;
import dev.headgate.internal.engine.Patience;
import dev.headgate.internal.http.RemoteCalls;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.Rule;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** The JSON API: /v1/acquire, /v1/release, /v1/charge and /v1/pause. It blocks only to read a body. */
final class Acquire {
    private static final List<String> RELEASE = List.of("lease", "success", "cost");
    private static final List<String> PAUSE = List.of("rule", "key", "millis");
    private static final int MOST_BYTES = 64 * 1024;
    private static final long NANOS_PER_MILLI = 1_000_000;

    private final Supplier<Catalog> catalog;
    private final Leases leases;

    Acquire(Supplier<Catalog> catalog, Leases leases) {
        this.catalog = catalog;
        this.leases = leases;
    }

    void acquire(Request request, Response response, Callback callback) throws IOException {
        JsonNode body = body(request);
        Catalog rules = catalog.get();
        Items items = new Items(body, rules, new Bundle());
        var decided = items.bundle().decide(Patience.AS_RULED);
        if (!decided.isDone()) {
            Waits.keepOpen(request, () -> decided.cancel(false));
        }
        Waits.then(decided, callback, decision -> {
            rules.calls().writeHeaders(decision, response.getHeaders()::put);
            // A caller that never gets its answer can neither use the charge nor release it.
            Callback sent = Callback.from(callback::succeeded, failure -> {
                decision.refund();
                callback.failed(failure);
            });
            JsonBodies.send(response, RemoteCalls.status(decision), answer(items, decision), sent);
        });
    }

    void release(Request request, Response response, Callback callback) throws IOException {
        JsonNode body = body(request);
        JsonBodies.requireObject(body, RELEASE);
        if (!body.path("lease").isTextual()) {
            throw Refused.malformed("lease must be the text that /v1/acquire gave");
        }
        if (body.has("success") && !body.get("success").isBoolean()) {
            throw Refused.malformed("success must be true or false");
        }
        Consumer<Decision> settle = settlement(body.path("cost"));
        Decision decision = leases.release(body.get("lease").textValue());
        if (decision == null) {
            throw new Refused(404, "No such lease: it has expired, was released, or comes from another server");
        }
        decision.complete(body.path("success").asBoolean(true));
        settle.accept(decision);
        JsonBodies.send(response, HttpStatus.OK_200, JsonBodies.object().put("released", true), callback);
    }

    /** Reads one true cost, or one for each rule by its name. */
    private Consumer<Decision> settlement(JsonNode costs) {
        if (!costs.isObject()) {
            long cost = Items.cost(costs);
            return cost == Chain.RULE_COST ? decision -> {} : decision -> decision.settle(cost);
        }
        Map<String, Long> byRule = new HashMap<>();
        costs.properties()
                .forEach(cost -> byRule.put(catalog.get().named(cost.getKey()).name(), Items.cost(cost.getValue())));
        byRule.values().removeIf(cost -> cost == Chain.RULE_COST);
        return decision -> byRule.forEach(decision::settle);
    }

    void charge(Request request, Response response, Callback callback) throws IOException {
        Items items;
        try {
            items = new Items(body(request), catalog.get(), Bundle.ofWorkDone());
        } catch (IllegalArgumentException e) {
            throw Refused.malformed(String.valueOf(e.getMessage()));
        }
        items.bundle().record();
        JsonBodies.send(
                response, HttpStatus.OK_200, withItems(JsonBodies.object().put("charged", true), items), callback);
    }

    /** The pause holds on this server even if Redis is out of reach, so that is no error. */
    void pause(Request request, Response response, Callback callback) throws IOException {
        JsonNode body = body(request);
        JsonBodies.requireObject(body, PAUSE);
        JsonNode millis = body.path("millis");
        if (!millis.canConvertToExactIntegral() || !millis.canConvertToLong()) {
            throw Refused.malformed("millis must be a whole number: how long the pause lasts");
        }
        Items items;
        try {
            Bundle bundle = Bundle.pausing(Duration.ofMillis(millis.longValue()));
            items = new Items(((ObjectNode) body).without("millis"), catalog.get(), bundle);
        } catch (IllegalArgumentException e) {
            throw Refused.malformed(String.valueOf(e.getMessage()));
        }
        Waits.then(
                items.bundle().paused().handle((done, failure) -> failure == null),
                callback,
                told -> JsonBodies.send(
                        response,
                        HttpStatus.OK_200,
                        JsonBodies.object().put("paused", true).put("everywhere", told),
                        callback));
    }

    private ObjectNode answer(Items items, Decision decision) {
        ObjectNode answer = JsonBodies.object().put("allowed", decision.allowed());
        Rule obstacle = decision.rejectedBy();
        if (obstacle != null) {
            answer.put("rejectedBy", obstacle.name());
            if (decision.outcome() == Outcome.MISSING_KEY) {
                answer.put("detail", "The rule " + Words.quote(obstacle.name()) + " needs a key: " + obstacle.by());
            } else if (decision.outcome() == Outcome.TOO_COSTLY) {
                answer.put("detail", "The cost is more than the rule " + Words.quote(obstacle.name()) + " ever allows");
            } else {
                answer.put("retryAfterMillis", millis(decision.retryAfter()));
            }
        }
        if (decision.needsCompletion() || Leases.hasEstimate(decision)) {
            Duration life = decision.needsCompletion() ? items.bundle().longestHold() : Leases.TO_SETTLE;
            answer.put("lease", leases.open(decision, life)).put("leaseMillis", millis(life));
        }
        return withItems(answer, items);
    }

    private static ObjectNode withItems(ObjectNode answer, Items items) {
        ArrayNode list = items.isSingle() ? null : answer.putArray("items");
        for (int i = 0; i < items.rules().size(); i++) {
            Bundle.Result status = items.bundle().result(i, i + 1);
            ObjectNode item = list == null ? answer : list.addObject().put("fits", status == null || status.fits());
            item.put("rule", items.rules().get(i).name());
            if (status != null) {
                item.put("limit", status.quota().limit());
            }
            if (status != null && status.sure()) {
                item.put("remaining", status.quota().remaining())
                        .put("resetMillis", millis(status.quota().resetAfter()));
            }
        }
        return answer;
    }

    private static JsonNode body(Request request) throws IOException {
        if (request.getLength() <= MOST_BYTES) {
            byte[] body = Content.Source.asInputStream(request).readNBytes(MOST_BYTES + 1);
            if (body.length <= MOST_BYTES) {
                return JsonBodies.parse(body);
            }
        }
        throw new Refused(HttpStatus.PAYLOAD_TOO_LARGE_413, "A body may have at most " + MOST_BYTES + " bytes");
    }

    /** Rounded up, so that a retry at this time succeeds. */
    private static long millis(Duration duration) {
        return duration.plusNanos(NANOS_PER_MILLI - 1).toMillis();
    }
}
