package dev.headgate.internal.live;

import dev.headgate.live.Diff.Change;
import dev.headgate.live.Diff.FieldChange;
import dev.headgate.live.Release;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts changes of the rules into words. The dashboard shows a time after "from", "until" or "at" in the reader's zone. */
final class Summaries {
    /** Of one rule, so that a long list of customers leaves room for the next rule. */
    private static final int MOST_FIELDS = 100;

    private static final Pattern CARRIES_ON = Pattern.compile("; the rules of version \\d+ stay, [\\w ,:.%-]+$");

    private Summaries() {}

    /** Of a change that leaves a canary or a schedule as it is. */
    static String carryingOn(List<Change> changes, Release earlier, String terms) {
        return of(changes) + "; the rules of version " + earlier.version() + " stay, " + terms.replaceFirst(", $", "");
    }

    static boolean carriesOn(Release release) {
        return release.summary() != null
                && CARRIES_ON.matcher(release.summary()).find();
    }

    static String of(List<Change> changes) {
        return changes.isEmpty()
                ? "no rule changes"
                : changes.stream().map(Summaries::line).collect(Collectors.joining("; "));
    }

    /** When and for whom rules hold; empty if from now on and for all. */
    static String terms(@Nullable Instant startsAt, @Nullable Instant endsAt, int percent) {
        return (startsAt == null ? "" : "scheduled from " + startsAt + ", ")
                + (endsAt == null ? "" : "until " + endsAt + ", ")
                + (percent == Release.ALL_KEYS ? "" : "for " + percent + "% of keys, ");
    }

    /** What is still to come of a release, and is lost if another takes its place; null if nothing. */
    static @Nullable String displaced(Release release, Instant now, List<Change> ofCanary) {
        String version = "version " + release.version();
        return switch (release.stage(now)) {
            case SCHEDULED -> "cancels " + version + ", which was to start at " + release.startsAt();
            case CANARY ->
                "ends the canary of " + version + " on " + release.canaryPercent() + "% of keys (" + of(ofCanary) + ")";
            case FULL ->
                release.endsAt() == null ? null : "replaces " + version + ", which was to end at " + release.endsAt();
            case ENDED -> null;
        };
    }

    private static String line(Change change) {
        return switch (change.kind()) {
            case REMOVED -> "removed " + change.rule();
            case ADDED -> "added " + fields(change, field -> shown(field.after()));
            case CHANGED -> fields(change, field -> shown(field.before()) + " → " + shown(field.after()));
        };
    }

    private static String fields(Change change, Function<FieldChange, String> value) {
        int more = change.fields().size() - MOST_FIELDS;
        return change.fields().stream()
                .limit(MOST_FIELDS)
                .map(field -> field.field() + " " + value.apply(field))
                .collect(Collectors.joining(", ", change.rule() + ": ", more > 0 ? " and " + more + " more" : ""));
    }

    private static String shown(@Nullable String value) {
        return Objects.requireNonNullElse(value, "none");
    }
}
