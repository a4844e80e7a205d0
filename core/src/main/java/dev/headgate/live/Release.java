package dev.headgate.live;

import java.time.Instant;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One version of the live rules. It says all that holds from now on, so a node that missed earlier ones needs only this.
 *
 * @param at when it was made; always later than the release before, so it orders releases even after Redis has lost
 *     count of the versions
 * @param startsAt when {@code rules} take effect; if that is {@code at}, at once, whatever a node's clock says
 * @param endsAt when {@code baseRules} hold again, if ever
 * @param canaryPercent the part of the keys that {@code rules} apply to
 * @param rules the live rules, as YAML
 * @param baseRules what holds before the start, outside the canary, after the end and after a rollback
 * @param merges whether the overrides and exemptions of {@code rules} join those of the file and the code; in rules that
 *     0.1.0 published, they replace them
 * @param baseMerges the same of {@code baseRules}
 * @param summary what its audit entry says; null if 0.1.0 made it
 */
public record Release(
        int format,
        long version,
        Action action,
        String author,
        String reason,
        Instant at,
        Instant startsAt,
        @Nullable Instant endsAt,
        int canaryPercent,
        String rules,
        String baseRules,
        boolean merges,
        boolean baseMerges,
        @Nullable String summary) {
    /** The percentage of a release that has no canary. */
    public static final int ALL_KEYS = 100;

    /** How far a release has come. */
    public enum Stage {
        SCHEDULED,
        CANARY,
        FULL,
        /** Its end has come, and the base rules hold again. */
        ENDED
    }

    public Release {
        Stream.of(action, author, reason, at, startsAt, rules, baseRules).forEach(Objects::requireNonNull);
    }

    /** {@link #at} as a number. */
    public long stamp() {
        return at.toEpochMilli();
    }

    public Stage stage(Instant now) {
        if (endsAt != null && !endsAt.isAfter(now)) {
            return Stage.ENDED;
        }
        if (!startsAt.equals(at) && startsAt.isAfter(now)) {
            return Stage.SCHEDULED;
        }
        return canaryPercent < ALL_KEYS ? Stage.CANARY : Stage.FULL;
    }
}
