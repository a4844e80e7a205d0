package dev.headgate.live;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What other live rules would change about the rules in force, a canary aside.
 *
 * @param baseVersion the release that it was taken against
 * @param warnings what is valid but may surprise
 */
public record Diff(long baseVersion, List<Change> changes, List<String> warnings) {
    /** What happens to a rule. */
    public enum Kind {
        ADDED,
        CHANGED,
        REMOVED
    }

    /** One rule's difference. */
    public record Change(String rule, Kind kind, List<FieldChange> fields) {}

    /**
     * The difference of one field, or of one entry under overrides or exempt, such as {@code overrides.keys.bigco}. A side
     * is null where the rule or the entry does not exist.
     */
    public record FieldChange(
            String field, @Nullable String before, @Nullable String after) {}
}
