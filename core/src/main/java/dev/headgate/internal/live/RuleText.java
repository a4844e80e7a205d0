package dev.headgate.internal.live;

import dev.headgate.config.Settings;
import dev.headgate.internal.config.ConfigFile;
import dev.headgate.internal.rule.RuleSpec;
import dev.headgate.rule.ConfigException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads the text of rules that are to replace others. */
final class RuleText {
    static final String NONE = "rules: []\n";

    private static final String NAME = "live rules";
    private static final int LONGEST = 100_000;
    private static final Pattern SAYS_NONE = Pattern.compile("(?i)rules[\"']?\\s*+:\\s*+\\[\\s*+]");

    private RuleText() {}

    /** It sees no environment variable, or an editor could read the node's secrets from error messages. */
    static List<RuleSpec> live(String text) {
        if (text.length() > LONGEST) {
            throw new ConfigException(NAME + ": are longer than the limit of 100,000 characters");
        }
        ConfigFile file = ConfigFile.parse(text, NAME, Map.of());
        if (!file.settings().equals(Settings.defaults())) {
            throw new ConfigException(NAME + ": may hold only 'rules:'; settings belong in each node's headgate.yaml");
        }
        requireWhole(file, text, NAME);
        return file.rules();
    }

    /** Text that was cut short is often valid and has no rules. Lifting all limits must be said in so many words. */
    static void requireWhole(ConfigFile file, String text, String name) {
        if (file.rules().isEmpty() && !SAYS_NONE.matcher(text).find()) {
            throw new ConfigException(name + ": there are no rules in it; to remove them all, write 'rules: []'");
        }
    }
}
