package dev.headgate.server.convert;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.headgate.internal.rule.EnvoyMatch;
import dev.headgate.internal.syntax.Dimensions;
import dev.headgate.internal.syntax.Durations;
import dev.headgate.internal.window.Digests;
import dev.headgate.server.request.EnvoyUnits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A descriptor of the service's that becomes a rule.
 *
 * @param name what other descriptors know it by; may be empty
 * @param per null if it is unlimited
 */
record Leaf(
        String place,
        String domain,
        List<Descent> steps,
        String name,
        long limit,
        @Nullable Duration per,
        boolean shadow,
        List<String> replaces) {
    static final long HIGHEST_LIMIT = 2_000_000_000;

    private static final int LONGEST_NAME = 180;
    private static final int LONGEST_DIMENSION = 40;
    private static final Pattern PLAIN = Pattern.compile("(?!(?i:null)$)[A-Za-z][\\w./=-]*");

    /** @param counted whether each of the entry's values has a counter of its own */
    record Descent(String key, String value, boolean counted) {}

    /** Made of the descriptor alone, so that counters survive converting an edited file again. */
    String ruleName() {
        return fit(domain + "/"
                + steps.stream()
                        .map(step -> EnvoyMatch.label(step.key, step.value.equals(step.key) ? "" : step.value))
                        .collect(Collectors.joining("/")));
    }

    /** The name with what tells this descriptor from any other. */
    String distinctName() {
        return ruleName() + "~" + Digests.of(quote(domain) + steps, 6);
    }

    private static String fit(String text) {
        String ascii = text.replaceAll("[^!-~]|:(?=pace$)", "_");
        return ascii.substring(0, Math.min(ascii.length(), LONGEST_NAME));
    }

    String yaml(String ruleName, List<String> replacedRules, boolean calendarMonths) {
        List<String> by = new ArrayList<>();
        StringBuilder entries = new StringBuilder();
        Set<String> taken = new HashSet<>(Dimensions.FIXED);
        for (Descent step : steps) {
            entries.append("        - {key: ").append(quote(step.key));
            entries.append(step.value.isEmpty() ? "" : ", value: " + quote(step.value));
            if (step.counted && per != null) {
                by.add(quote(dimension(step.key, taken)));
                entries.append(", as: ").append(by.getLast());
            }
            entries.append("}\n");
        }
        List<String> quoted = replacedRules.stream().map(Leaf::quote).toList();
        return "  - name: " + quote(ruleName) + "\n"
                + allowance(calendarMonths)
                + (by.isEmpty() ? "" : "    by: " + by + "\n")
                + (shadow || per == null ? "    mode: shadow\n" : "")
                + "    envoy:\n      domain: " + quote(domain) + "\n"
                + (quoted.isEmpty() ? "" : "      replaces: " + quoted + "\n")
                + "      descriptor:\n" + entries;
    }

    private String allowance(boolean calendarMonths) {
        if (per == null) {
            return "    limit: " + HIGHEST_LIMIT + " # unlimited\n    per: 1s\n    scope: node\n";
        }
        return "    limit: " + limit + "\n"
                + (calendarMonths && per.equals(EnvoyUnits.lengthOf("month"))
                        ? "    calendar: month\n"
                        : "    per: " + Durations.format(per) + "\n    algorithm: fixed-window\n");
    }

    private static String dimension(String key, Set<String> taken) {
        // The service counts each IPv6 address apart, where ip would count a /64.
        if (key.equals("remote_address") && taken.add("ip:32/128")) {
            return "ip:32/128";
        }
        String word = key.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_-]+", "-");
        word = word.substring(Math.max(0, word.length() - LONGEST_DIMENSION)).replaceFirst("^[^a-z]+", "");
        word = word.isEmpty() ? "entry" : Dimensions.name(word);
        word += EnvoyMatch.isSecret(key) && !Dimensions.isSecret(word) ? "-secret" : "";
        String name = word;
        for (int i = 2; !taken.add(name); i++) {
            name = word + "-" + i;
        }
        return name;
    }

    /** JSON's strings are YAML's too, but for the characters that YAML does not print. */
    private static String quote(String text) {
        if (PLAIN.matcher(text).matches()) {
            return text;
        }
        return new TextNode(text.replace("${", "$${"))
                .toString()
                .codePoints()
                .mapToObj(c -> c < 127 || Character.isLetterOrDigit(c) ? Character.toString(c) : "\\U%08x".formatted(c))
                .collect(Collectors.joining());
    }
}
