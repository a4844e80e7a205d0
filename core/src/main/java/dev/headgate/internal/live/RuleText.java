package dev.headgate.internal.live;

import dev.headgate.config.Settings;
import dev.headgate.internal.config.ConfigFile;
import dev.headgate.internal.rule.LayeredRules;
import dev.headgate.internal.rule.RuleSpec;
import dev.headgate.live.Release;
import dev.headgate.rule.ConfigException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The text of live rules.
 *
 * @param merges whether its overrides and exemptions join those under it; in what 0.1.0 stored, they replace them
 */
public record RuleText(String yaml, boolean merges) {
    static final RuleText NONE = of("rules: []\n");

    private static final String NAME = "live rules";
    private static final int LONGEST = 100_000;
    private static final Pattern SAYS_NONE = Pattern.compile("(?i)rules[\"']?\\s*+:\\s*+\\[\\s*+]");

    /** Text as someone has just written it. */
    public static RuleText of(String yaml) {
        return new RuleText(yaml, true);
    }

    static RuleText of(Release release) {
        return new RuleText(release.rules(), release.merges());
    }

    static RuleText baseOf(Release release) {
        return new RuleText(release.baseRules(), release.baseMerges());
    }

    /** The rules that hold at a time, a canary aside. */
    static RuleText settled(Release release, Instant time) {
        return release.stage(time) == Release.Stage.FULL ? of(release) : baseOf(release);
    }

    /** It sees no environment variable, or an editor could read the node's secrets from error messages. */
    List<RuleSpec> specs() {
        if (yaml.length() > LONGEST) {
            throw new ConfigException(NAME + ": are longer than the limit of 100,000 characters");
        }
        ConfigFile file = ConfigFile.parse(yaml, NAME, Map.of());
        if (!file.settings().equals(Settings.defaults())) {
            throw new ConfigException(NAME + ": may hold only 'rules:'; settings belong in each node's headgate.yaml");
        }
        requireWhole(file, yaml, NAME);
        return merges ? file.rules().stream().map(RuleSpec::merging).toList() : file.rules();
    }

    /** This text with a rule of that name, which is added with the limit if it has none. Nothing else changes. */
    public RuleText withRule(String name, @Nullable Long limit) {
        if (yaml.isBlank()) {
            return NONE.withRule(name, limit);
        }
        if (positionOf(name) >= 0) {
            return this;
        }
        String named = "name: " + YamlEditor.scalar(name);
        return edited(
                new YamlEditor(yaml).withRule(limit == null ? List.of(named) : List.of(named, "limit: " + limit)));
    }

    /** The line, from 1, on which a rule that it has starts. */
    public int lineOf(String name) {
        int position = positionOf(name);
        if (position < 0) {
            throw YamlEditor.tooIntricate();
        }
        return new YamlEditor(yaml).lineOf(position);
    }

    /** This text with one entry under the {@code overrides.keys} of a rule that it has. */
    RuleText withKeyLimit(String name, String key, @Nullable Long limit) {
        return edited(
                new YamlEditor(yaml).withKeyLimit(positionOf(name), key, limit == null ? "off" : limit.toString()));
    }

    /** This text with {@code overrides.keys} for a rule that has none. */
    RuleText withKeyLimits(String name, Map<String, Long> limits) {
        return edited(new YamlEditor(yaml).withKeyLimits(positionOf(name), limits));
    }

    int positionOf(String name) {
        return specs().stream().map(LayeredRules::nameOf).toList().indexOf(name);
    }

    private RuleText edited(String text) {
        return new RuleText(text, merges);
    }

    /** Text that was cut short is often valid and has no rules. Lifting all limits must be said in so many words. */
    static void requireWhole(ConfigFile file, String text, String name) {
        if (file.rules().isEmpty() && !SAYS_NONE.matcher(text).find()) {
            throw new ConfigException(name + ": there are no rules in it; to remove them all, write 'rules: []'");
        }
    }
}
