package dev.headgate.server.service;

import dev.headgate.annotations.Algorithm;
import dev.headgate.internal.rule.EnvoyMatch;
import dev.headgate.internal.rule.LayeredRules;
import dev.headgate.internal.window.Digests;
import dev.headgate.rule.Rule;
import dev.headgate.server.request.EnvoyUnits;
import io.envoyproxy.envoy.extensions.common.ratelimit.v3.RateLimitDescriptor;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitRequest;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;

/** The rules that count descriptors which bring their own limit: one for each unit, from when it is first seen. */
final class OwnLimits {
    private static final String DOMAIN = "domain";
    private static final String DESCRIPTOR = "descriptor";
    private static final long HIGHEST_LIMIT = 2_000_000_000;

    private final LayeredRules book;
    private final Map<String, Rule> declared = new ConcurrentHashMap<>();

    OwnLimits(LayeredRules book) {
        this.book = book;
    }

    /** Puts the rules in force that a call needs. */
    void declareFor(RateLimitRequest request) {
        for (RateLimitDescriptor descriptor : request.getDescriptorsList()) {
            Duration per = descriptor.hasLimit() ? EnvoyUnits.lengthOf(unit(descriptor)) : null;
            if (per != null) {
                declared.computeIfAbsent(
                        ruleOf(descriptor),
                        name -> book.declare(Rule.named(name)
                                .limit(HIGHEST_LIMIT)
                                .per(per)
                                .algorithm(Algorithm.FIXED_WINDOW)
                                .by(DOMAIN, DESCRIPTOR)
                                .build()));
            }
        }
    }

    static String ruleOf(RateLimitDescriptor descriptor) {
        return EnvoyMatch.ownLimits(unit(descriptor));
    }

    static Map<String, String> key(String domain, RateLimitDescriptor descriptor) {
        StringJoiner entries = new StringJoiner(",");
        for (RateLimitDescriptor.Entry entry : descriptor.getEntriesList()) {
            String value = EnvoyMatch.isSecret(entry.getKey()) ? Digests.hash(entry.getValue()) : entry.getValue();
            entries.add(escape(entry.getKey()) + "=" + escape(value));
        }
        return Map.of(DOMAIN, domain, DESCRIPTOR, entries.toString());
    }

    /** So that no client can spell another's descriptor. */
    private static String escape(String text) {
        return text.replace("%", "%25").replace(",", "%2C").replace("=", "%3D");
    }

    private static String unit(RateLimitDescriptor descriptor) {
        return descriptor.getLimit().getUnit().name().toLowerCase(Locale.ROOT);
    }
}
