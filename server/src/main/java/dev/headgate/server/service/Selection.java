package dev.headgate.server.service;

import dev.headgate.annotations.By;
import dev.headgate.internal.rule.EnvoyMatch;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.Rule;
import dev.headgate.server.request.Caveats;
import io.envoyproxy.envoy.extensions.common.ratelimit.v3.RateLimitDescriptor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A rule that a descriptor selects, with the values of its dimensions.
 *
 * @param limit the descriptor's own, if it has one
 */
record Selection(
        Rule rule, Map<String, String> values, @Nullable Long limit) {
    private static final int MOST_KEYS_SHOWN = 16;

    /** The number of a field that is newer than Envoy's stubs for Java. */
    private static final int IS_NEGATIVE_HITS = 4;

    /** Whether a descriptor gives its hits back. */
    static boolean refunds(RateLimitDescriptor descriptor) {
        return descriptor
                .getUnknownFields()
                .getField(IS_NEGATIVE_HITS)
                .getVarintList()
                .contains(1L);
    }

    /** Throws {@link Refused} for a descriptor that selects none. */
    static List<Selection> of(String domain, RateLimitDescriptor descriptor, Catalog catalog) {
        if (descriptor.getEntriesCount() == 0) {
            throw Refused.malformed("It has no entries");
        }
        // A field of a later Envoy may change what the hits mean.
        if (descriptor.getUnknownFields().asMap().keySet().stream().anyMatch(field -> field != IS_NEGATIVE_HITS)) {
            throw Refused.malformed("Only entries, limit, hits_addend and is_negative_hits are supported");
        }
        if (descriptor.hasLimit()) {
            long limit = Integer.toUnsignedLong(descriptor.getLimit().getRequestsPerUnit());
            Rule rule = catalog.named(OwnLimits.ruleOf(descriptor));
            return List.of(new Selection(rule, OwnLimits.key(domain, descriptor), limit));
        }
        DescriptorTree tree = catalog.domain(domain);
        return tree == null ? byDimensions(descriptor, catalog) : matching(tree, descriptor);
    }

    /** The names of the rules that this one puts out of its call. */
    List<String> replaces() {
        EnvoyMatch match = EnvoyMatch.of(rule);
        return match == null ? List.of() : match.replaces();
    }

    private static List<Selection> matching(DescriptorTree tree, RateLimitDescriptor descriptor) {
        List<Rule> rules = tree.select(descriptor);
        if (rules.isEmpty()) {
            throw Refused.malformed("No rule's descriptor fits its entries, whose keys are "
                    + descriptor.getEntriesList().stream()
                            .limit(MOST_KEYS_SHOWN)
                            .map(entry -> Words.quote(entry.getKey()))
                            .toList());
        }
        return rules.stream()
                .map(rule -> new Selection(rule, values(rule, descriptor), null))
                .toList();
    }

    private static Map<String, String> values(Rule rule, RateLimitDescriptor descriptor) {
        List<EnvoyMatch.Criterion> entries =
                Objects.requireNonNull(EnvoyMatch.of(rule)).descriptor();
        Map<String, String> values = new HashMap<>();
        for (int i = 0; i < entries.size(); i++) {
            if (!entries.get(i).dimension().isEmpty()) {
                values.put(entries.get(i).dimension(), descriptor.getEntries(i).getValue());
            }
        }
        return values;
    }

    /** In a domain that no rule names, the entries are a rule's name and its dimensions. */
    private static List<Selection> byDimensions(RateLimitDescriptor descriptor, Catalog catalog) {
        Map<String, String> values = new HashMap<>();
        for (RateLimitDescriptor.Entry entry : descriptor.getEntriesList()) {
            catalog.put(values, dimension(entry.getKey()), entry.getValue());
        }
        String name = values.remove("rule");
        List<Rule> rules = name == null ? catalog.keyedBy(values.keySet()) : List.of(named(name, catalog));
        return rules.stream().map(rule -> new Selection(rule, values, null)).toList();
    }

    private static Rule named(String name, Catalog catalog) {
        Rule rule = catalog.named(name);
        if (Caveats.needsEnding(rule)) {
            throw Refused.malformed("The rule " + Words.quote(name)
                    + " needs to hear how a request ends, which this protocol does not tell; use /v1/acquire");
        }
        if (EnvoyMatch.of(rule) != null) {
            throw Refused.malformed("The rule " + Words.quote(name) + " is for another domain");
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
