package dev.headgate.http;

import dev.headgate.annotations.By;
import dev.headgate.config.Settings;
import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.internal.engine.Bundle;
import dev.headgate.internal.engine.Chain;
import dev.headgate.internal.engine.Effort;
import dev.headgate.internal.engine.Engine;
import dev.headgate.internal.engine.KeyReader;
import dev.headgate.internal.engine.Limiter;
import dev.headgate.internal.engine.Source;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.ConfigException;
import dev.headgate.rule.Rule;
import dev.headgate.rule.RuleSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Decides calls from other processes, which name a rule and bring the values of its dimensions. The keys are those
 * that an HTTP request with the same values has. It serves one snapshot of the rules.
 */
public final class Calls {
    /** Callers choose the order of a batch's rules, so only the header text of short lists is worth keeping. */
    private static final int MOST_CACHED_POLICIES = 2;

    private record Values(Map<String, String> byDimension, Address address) {}

    private record Compiled(Limiter limiter, Chain<Values> plan) {}

    private final Engine engine;
    private final RuleSet rules;
    private final Settings settings;
    private final Clients addresses;
    private final Policies policies = new Policies();
    private final Map<String, Compiled> compiled = new ConcurrentHashMap<>();

    public Calls(Engine engine, RuleSet rules, Settings settings) {
        this.engine = engine;
        this.rules = rules;
        this.settings = settings;
        this.addresses = new Clients(List.of(), settings.forwardedHeader());
    }

    public RuleSet rules() {
        return rules;
    }

    /**
     * Adds a call to a batch.
     *
     * @param values by the dimensions' normal names. An {@code ip} that is no address is a key like any other.
     */
    public void add(Bundle batch, Rule rule, Map<String, String> values, long cost) {
        String ip = values.get(By.IP);
        batch.add(compiled(rule).plan, new Values(values, ip == null ? Address.UNKNOWN : addresses.read(ip)), cost);
    }

    /** Adds a call that brings a key for a rule that has no dimensions. */
    public void add(Bundle batch, Rule rule, String key, long cost) {
        batch.add(compiled(rule).limiter, key, cost);
    }

    /** Writes the quota headers of a decision, and Retry-After if it is worth retrying. */
    public void writeHeaders(Decision decision, BiConsumer<String, String> out) {
        if (decision.allowed() || decision.outcome() == Outcome.LIMITED) {
            Policies root = decision.size() > MOST_CACHED_POLICIES ? new Policies() : policies;
            QuotaHeaders.write(settings.headers(), new Charge(decision, Phase.MAIN, null), root, out);
        }
        if (!decision.allowed() && decision.outcome() != Outcome.MISSING_KEY) {
            out.accept("Retry-After", Long.toString(QuotaHeaders.retrySeconds(decision.retryAfter())));
        }
    }

    /** The HTTP status that stands for a decision. */
    public static int status(Decision decision) {
        return decision.allowed() ? 200 : Problems.status(decision.outcome());
    }

    private Compiled compiled(Rule rule) {
        Compiled known = compiled.get(rule.name());
        if (known == null) {
            known = new Compiled(engine.limiter(rule), engine.plan(List.of(rule), new Reading(settings.region())));
            compiled.put(rule.name(), known);
        }
        return known;
    }

    private record Reading(String region) implements KeyReader<Values> {
        @Override
        public Source<Values> dimension(String name) {
            return new Source<>(values -> read(name, values), Effort.HEADER);
        }

        private @Nullable String read(String name, Values values) {
            if (name.equals(By.IP) && values.address.isKnown()) {
                return values.address.key();
            }
            String value = values.byDimension.get(name);
            if (value == null || value.isBlank()) {
                return name.equals(By.REGION) ? region : null;
            }
            return value;
        }

        @Override
        public ToLongFunction<Values> cost(String function) {
            throw new ConfigException("the cost function " + Words.quote(function) + " needs an HTTP request");
        }

        @Override
        public Predicate<Values> within(List<String> addressRanges) {
            AddressSet ranges = new AddressSet(addressRanges);
            return values -> ranges.contains(values.address);
        }
    }
}
