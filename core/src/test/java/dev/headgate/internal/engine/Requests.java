package dev.headgate.internal.engine;

import static dev.headgate.internal.engine.Chain.RULE_COST;
import static dev.headgate.internal.engine.Patience.AS_RULED;

import dev.headgate.decision.Decision;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The ways to decide a request, which is a map from dimension to value, under one chain. */
record Requests(Chain<Map<String, String>> chain) {
    Decision decide(Map<String, String> request) {
        return Waiter.await(chain.attempt(request, RULE_COST, AS_RULED));
    }

    Decision decidePooled(Map<String, String> request) {
        return Waiter.awaitPooled(chain.attempt(request, RULE_COST, AS_RULED));
    }

    CompletableFuture<Decision> decideAsync(Map<String, String> request) {
        return Waiter.future(chain.attempt(request, RULE_COST, AS_RULED));
    }
}
