package dev.headgate.server.service;

import dev.headgate.annotations.By;
import dev.headgate.internal.engine.Bundle;
import dev.headgate.internal.engine.Chain;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.Rule;
import dev.headgate.server.request.Caveats;
import io.envoyproxy.envoy.extensions.common.ratelimit.v3.RateLimitDescriptor;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The descriptors of a call from Envoy, read into a bundle that is still to be decided. */
final class Descriptors {
    private static final int MOST_ENTRIES = 16;

    private final Catalog catalog;
    private final Bundle bundle = new Bundle();
    /** A descriptor may select several rules. Its calls in the bundle start here, and end where the next one's start. */
    private final int[] firstCall;

    Descriptors(RateLimitRequest request, Catalog catalog) {
        if (request.getDomain().isEmpty()) {
            throw Refused.malformed("domain must not be empty");
        }
        Catalog.checkSize(request.getDescriptorsCount(), "descriptors");
        this.catalog = catalog;
        this.firstCall = new int[request.getDescriptorsCount() + 1];
        long hits = request.getHitsAddend() == 0 ? Chain.RULE_COST : Integer.toUnsignedLong(request.getHitsAddend());
        for (int i = 0; i < request.getDescriptorsCount(); i++) {
            try {
                firstCall[i + 1] = firstCall[i] + add(request.getDescriptors(i), hits);
            } catch (Refused e) {
                throw new Refused(e.status(), "descriptors[" + i + "]: " + e.getMessage());
            }
        }
    }

    Bundle bundle() {
        return bundle;
    }

    /** How a descriptor stands under the tightest of its rules. */
    Bundle.@Nullable Result result(int descriptor) {
        return bundle.result(firstCall[descriptor], firstCall[descriptor + 1]);
    }

    /** Returns how many rules the descriptor selects. */
    private int add(RateLimitDescriptor descriptor, long hits) {
        if (descriptor.getEntriesCount() < 1 || descriptor.getEntriesCount() > MOST_ENTRIES) {
            throw Refused.malformed("A descriptor takes 1 to " + MOST_ENTRIES + " entries");
        }
        // A field of a later Envoy may change what the hits mean, so it is not passed over.
        if (descriptor.hasLimit() || descriptor.getUnknownFields().getSerializedSize() > 0) {
            throw Refused.malformed("Only entries and hits_addend are supported; limits come from the rules");
        }
        Map<String, String> values = new HashMap<>();
        for (RateLimitDescriptor.Entry entry : descriptor.getEntriesList()) {
            catalog.put(values, dimension(entry.getKey()), entry.getValue());
        }
        String name = values.remove("rule");
        List<Rule> rules = name == null ? catalog.keyedBy(values.keySet()) : List.of(named(name));
        long own = descriptor.getHitsAddend().getValue();
        // The field is unsigned.
        long cost = !descriptor.hasHitsAddend() ? hits : own < 0 ? Long.MAX_VALUE : own;
        rules.forEach(rule -> catalog.add(bundle, rule, values, cost));
        return rules.size();
    }

    private Rule named(String name) {
        Rule rule = catalog.named(name);
        if (Caveats.needsEnding(rule)) {
            throw Refused.malformed("The rule " + Words.quote(name)
                    + " needs to hear how a request ends, which this protocol does not tell; use /v1/acquire");
        }
        return rule;
    }

    /** Envoy's own actions have fixed or default keys. */
    private static String dimension(String key) {
        return switch (key) {
            case "remote_address" -> By.IP;
            case "generic_key" -> "rule";
            default -> key;
        };
    }
}
