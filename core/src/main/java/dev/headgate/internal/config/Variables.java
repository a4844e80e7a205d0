package dev.headgate.internal.config;

import dev.headgate.rule.ConfigException;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Expands {@code ${VAR}} and {@code ${VAR:-default}} inside one value, after parsing, so a value stays a value. */
final class Variables {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$\\{|\\$\\{(?:([A-Za-z_]\\w*+)(?::-([^{}]*+))?})?");

    private Variables() {}

    static String expand(String text, Map<String, String> environment) {
        return REFERENCE.matcher(text).replaceAll(reference -> Matcher.quoteReplacement(value(reference, environment)));
    }

    private static String value(MatchResult reference, Map<String, String> environment) {
        if (reference.group().equals("$${")) {
            return "${";
        }
        String name = reference.group(1);
        if (name == null) {
            throw new ConfigException("write a variable as ${NAME} or ${NAME:-default}, and a literal ${ as $${");
        }
        String value = environment.get(name);
        String otherwise = reference.group(2);
        if (otherwise != null) {
            return value == null || value.isEmpty() ? otherwise : value;
        }
        if (value == null) {
            throw new ConfigException("the environment variable " + name + " is not set, and has no default");
        }
        return value;
    }
}
