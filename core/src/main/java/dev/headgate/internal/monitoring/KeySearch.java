package dev.headgate.internal.monitoring;

import static java.util.Locale.ROOT;

import dev.headgate.internal.syntax.AddressRanges;
import dev.headgate.internal.syntax.KeyText;
import dev.headgate.rule.ConfigException;
import inet.ipaddr.IPAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tests a rule's key against what an operator has typed. It matches if it contains the text, if a look-up of the text would
 * mean it, or if the two are addresses or ranges that overlap.
 */
final class KeySearch implements BiPredicate<String, String> {
    private final Inspector inspector;
    private final String typed;
    private final String lowerCase;
    private final @Nullable IPAddress address;
    private final Map<String, Optional<String>> meantByRule = new HashMap<>();

    KeySearch(Inspector inspector, String typed) {
        this.inspector = inspector;
        this.typed = typed;
        this.lowerCase = typed.toLowerCase(ROOT);
        this.address = AddressRanges.read(typed);
    }

    @Override
    public boolean test(String rule, String key) {
        return key.toLowerCase(ROOT).contains(lowerCase)
                || KeyText.unescape(key).toLowerCase(ROOT).contains(lowerCase)
                || meantByRule.computeIfAbsent(rule, this::meant).equals(Optional.of(key))
                || (address != null && Stream.of(key.split("\\|", -1)).anyMatch(part -> overlap(address, part)));
    }

    private static boolean overlap(IPAddress wanted, String part) {
        IPAddress counted = AddressRanges.read(part);
        return counted != null && (counted.contains(wanted) || wanted.contains(counted));
    }

    private Optional<String> meant(String rule) {
        try {
            return Optional.of(inspector.key(rule, typed).text());
        } catch (ConfigException noKeyOfThisRule) {
            return Optional.empty();
        }
    }
}
