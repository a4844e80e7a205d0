package dev.headgate.live;

import java.time.Instant;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * One version of the live rules. It says all that holds from now on, so a node that missed earlier ones needs only this.
 *
 * @param at when it was made; always later than the release before, so it orders releases even after Redis has lost
 *     count of the versions
 * @param startsAt when {@code rules} take effect; if that is {@code at}, at once, whatever a node's clock says
 * @param canaryPercent the part of the keys that {@code rules} apply to
 * @param rules the live rules, as YAML
 * @param baseRules what holds before the start, outside the canary, and after a rollback
 */
public record Release(
        int format,
        long version,
        Action action,
        String author,
        String reason,
        Instant at,
        Instant startsAt,
        int canaryPercent,
        String rules,
        String baseRules) {
    /** The percentage of a release that has no canary. */
    public static final int ALL_KEYS = 100;

    /** How far a release has come. */
    public enum Stage {
        SCHEDULED,
        CANARY,
        FULL
    }

    public Release {
        Stream.of(action, author, reason, at, startsAt, rules, baseRules).forEach(Objects::requireNonNull);
    }

    /** {@link #at} as a number. */
    public long stamp() {
        return at.toEpochMilli();
    }

    public Stage stage(Instant now) {
        if (startsAt.isAfter(at) && startsAt.isAfter(now)) {
            return Stage.SCHEDULED;
        }
        return canaryPercent < ALL_KEYS ? Stage.CANARY : Stage.FULL;
    }

    /** The rules that hold now, a canary aside. */
    public String settled(Instant now) {
        return stage(now) == Stage.FULL ? rules : baseRules;
    }
}
