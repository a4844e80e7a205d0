package dev.headgate.server.service;

import dev.headgate.internal.rule.EnvoyMatch;
import dev.headgate.internal.syntax.Glob;
import dev.headgate.rule.Rule;
import io.envoyproxy.envoy.extensions.common.ratelimit.v3.RateLimitDescriptor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rules of one domain, by their descriptors. As in envoyproxy/ratelimit, each entry takes the most specific branch
 * and never goes back: its own value, else the first wildcard that fits, else the key alone.
 */
final class DescriptorTree {
    /** By key, and then by value, which is empty for any. */
    private final Map<String, Map<String, DescriptorTree>> plain = new HashMap<>();

    private final Map<String, Map<Glob, DescriptorTree>> wild = new HashMap<>();
    private final List<Rule> rules = new ArrayList<>();

    void add(EnvoyMatch match, Rule rule) {
        DescriptorTree node = this;
        for (EnvoyMatch.Criterion entry : match.descriptor()) {
            node = node.grow(entry);
        }
        node.rules.add(rule);
    }

    /** The rules whose descriptor has just as many entries, and fits. */
    List<Rule> select(RateLimitDescriptor descriptor) {
        DescriptorTree node = this;
        for (RateLimitDescriptor.Entry entry : descriptor.getEntriesList()) {
            node = node.branch(entry.getKey(), entry.getValue());
            if (node == null) {
                return List.of();
            }
        }
        return node.rules;
    }

    private DescriptorTree grow(EnvoyMatch.Criterion entry) {
        Glob glob = Glob.of(entry.value());
        DescriptorTree branch = plain.computeIfAbsent(entry.key(), key -> new HashMap<>())
                .computeIfAbsent(entry.value(), value -> new DescriptorTree());
        if (!glob.isLiteral()) {
            wild.computeIfAbsent(entry.key(), key -> new LinkedHashMap<>()).put(glob, branch);
        }
        return branch;
    }

    private @Nullable DescriptorTree branch(String key, String value) {
        Map<String, DescriptorTree> byValue = plain.getOrDefault(key, Map.of());
        DescriptorTree exact = value.isEmpty() ? null : byValue.get(value);
        if (exact != null) {
            return exact;
        }
        for (var candidate : wild.getOrDefault(key, Map.of()).entrySet()) {
            if (candidate.getKey().matches(value)) {
                return candidate.getValue();
            }
        }
        return byValue.get("");
    }
}
