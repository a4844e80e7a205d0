package dev.headgate.internal.rule;

import dev.headgate.internal.syntax.Durations;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;

/** Names for unnamed rules, such as {@code Orders.list:user:1m}. The limit is left out, so a counter survives it. */
final class RuleNames {
    private static final int LONGEST = 200;

    private RuleNames() {}

    /** The spec itself if it has a name, else with one derived from the endpoint and from what it counts. */
    static RuleSpec named(RuleSpec spec, String endpoint) {
        if (spec.has(Field.NAME)) {
            return spec;
        }
        ResolvedRule rule = ResolvedRule.of(spec);
        var name = new StringJoiner(":").add(endpoint);
        if (!rule.by().isEmpty()) {
            name.add(String.join("+", rule.by()));
        }
        if (rule.calendar() != null) {
            name.add(rule.show(Field.CALENDAR));
        } else if (rule.hasRate()) {
            name.add(Durations.format(rule.per()));
        }
        for (Field choice : List.of(Field.ALGORITHM, Field.COUNT, Field.SCOPE, Field.MODE)) {
            if (!rule.isDefault(choice)) {
                name.add(rule.show(choice));
            }
        }
        if (rule.hasConditions()) {
            name.add("if-" + Integer.toHexString((rule.show(Field.WHEN) + rule.show(Field.UNLESS)).hashCode()));
        }
        return spec.with(Field.NAME, fit(name.toString(), ""));
    }

    /** Makes any text a valid name with the given ending. Where that loses something, a hash keeps names apart. */
    static String fit(String text, String ending) {
        String ascii = Normalizer.normalize(text, Normalizer.Form.NFD).replaceAll("[^ -~]", "");
        int room = LONGEST - ending.length();
        if (ascii.equals(text) && text.length() <= room) {
            return text + ending;
        }
        String hash = "~"
                + UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8))
                        .toString()
                        .substring(0, 8);
        return ascii.substring(0, Math.min(ascii.length(), room - hash.length())) + hash + ending;
    }
}
