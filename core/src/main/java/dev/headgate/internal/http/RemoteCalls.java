package dev.headgate.internal.http;

import dev.headgate.annotations.By;
import dev.headgate.annotations.Priority;
import dev.headgate.config.Settings;
import dev.headgate.decision.Decision;
import dev.headgate.internal.engine.Blocks;
import dev.headgate.internal.engine.Bundle;
import dev.headgate.internal.engine.Chain;
import dev.headgate.internal.engine.CompiledRules;
import dev.headgate.internal.engine.Effort;
import dev.headgate.internal.engine.KeyParts;
import dev.headgate.internal.engine.KeyReader;
import dev.headgate.internal.engine.Ranking;
import dev.headgate.internal.engine.Source;
import dev.headgate.internal.syntax.Address;
import dev.headgate.internal.syntax.Dimensions;
import dev.headgate.internal.syntax.RangeMap;
import dev.headgate.rule.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads calls from other processes, which name a rule and bring the values of its dimensions. The keys are those that
 * an HTTP request with the same values has. It serves one set of rules.
 */
public final class RemoteCalls {
    /** Callers choose the order of a bundle's rules, so only the header text of short lists is worth keeping. */
    private static final int MOST_CACHED_POLICIES = 2;

    /** The dimension that gives a call's class. */
    public static final String PRIORITY = "priority";

    // A class and a tenant that a call names apart from its key. No dimension has such a name.
    public static final String NAMED_PRIORITY = " priority";
    public static final String NAMED_TENANT = " tenant";

    private record RemoteCall(Map<String, String> byDimension, Address address) {}

    private final CompiledRules rules;
    private final Blocks blocks;
    private final Settings settings;
    private final Clients addresses;
    private final Policies policies = new Policies();
    private final Map<String, Chain<RemoteCall>> byValues = new ConcurrentHashMap<>();
    private final Map<String, Chain<Object>> byKey = new ConcurrentHashMap<>();

    public RemoteCalls(CompiledRules rules, Blocks blocks, Settings settings) {
        this.rules = rules;
        this.blocks = blocks;
        this.settings = settings;
        this.addresses = new Clients(List.of(), settings.forwardedHeader(), problem -> {});
    }

    /** Takes values by the dimensions' normal names. An {@code ip} that is no address is a key like any other. */
    public void add(Bundle bundle, Rule rule, Map<String, String> values, long cost) {
        String ip = values.get(rule.by().stream()
                .filter(name -> Dimensions.isAddress(name) && values.containsKey(name))
                .findFirst()
                .orElse(By.IP));
        var chain = byValues.computeIfAbsent(rule.name(), name -> rules.chain(List.of(name), new ValueReader()));
        var call = new RemoteCall(values, ip == null ? Address.UNKNOWN : addresses.read(ip));
        Decision block = bundle.isWorkDone() ? null : blocks.refuse(call.address);
        if (block == null) {
            bundle.add(chain, call, cost);
        } else {
            bundle.add(chain.prolong(block, call, cost, Effort.PRINCIPAL));
        }
    }

    /** Adds a call that brings a key for a rule that has no dimensions. */
    public void add(Bundle bundle, Rule rule, String key, Map<String, String> named, long cost) {
        @Nullable String[] call = {key, null, named.get(NAMED_PRIORITY), named.get(NAMED_TENANT)};
        bundle.add(
                byKey.computeIfAbsent(rule.name(), name -> rules.chain(List.of(name), new KeyParts(1, false))),
                call,
                cost);
    }

    /** Writes the quota headers of a decision, and Retry-After if it is worth retrying. */
    public void writeHeaders(Decision decision, BiConsumer<String, String> out) {
        Policies root = decision.size() > MOST_CACHED_POLICIES ? new Policies() : policies;
        QuotaHeaders.write(settings.headers(), new Decided(decision, false, false, null), root, out);
        String wait = QuotaHeaders.retryAfter(decision);
        if (wait != null) {
            out.accept(Replies.RETRY_AFTER, wait);
        }
    }

    /** The value of Retry-After, or null if no wait would help. */
    public static @Nullable String retryAfter(Decision decision) {
        return QuotaHeaders.retryAfter(decision);
    }

    /** The HTTP status that stands for a decision. */
    public static int status(Decision decision) {
        return Problems.status(decision.outcome());
    }

    private final class ValueReader implements KeyReader<RemoteCall> {
        @Override
        public Source<RemoteCall> dimension(String name) {
            Function<Address, String> key = Dimensions.isAddress(name) ? Dimensions.addressKey(name) : null;
            return new Source<>(
                    call -> key != null && call.address.isKnown() ? key.apply(call.address) : read(name, call),
                    Effort.HEADER);
        }

        private @Nullable String read(String name, RemoteCall call) {

            String value = call.byDimension.get(name);
            if (value == null || value.isBlank()) {
                return name.equals(By.REGION) ? settings.region() : null;
            }
            return value;
        }

        @Override
        public Function<RemoteCall, Priority> priority(Rule rule) {
            return call -> Ranking.named(call.byDimension.getOrDefault(NAMED_PRIORITY, call.byDimension.get(PRIORITY)));
        }

        @Override
        public List<Source<RemoteCall>> tenant(Rule rule) {
            List<Source<RemoteCall>> parts = new ArrayList<>(KeyReader.super.tenant(rule));
            var first = parts.get(0).reader();
            parts.set(
                    0,
                    new Source<>(
                            call -> call.byDimension.getOrDefault(NAMED_TENANT, first.apply(call)), Effort.HEADER));
            return parts;
        }

        @Override
        public Source<RemoteCall> plan() {
            return new Source<>(call -> call.byDimension.get(By.PLAN), Effort.HEADER);
        }

        @Override
        public Predicate<RemoteCall> within(List<String> addressRanges) {
            RangeMap<String> ranges = RangeMap.of(addressRanges);
            return call -> ranges.contains(call.address);
        }
    }
}
