package dev.headgate.live;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One line of the audit log.
 *
 * @param version the release that it made, if any
 * @param summary what changed
 */
public record AuditEntry(
        int format,
        Instant at,
        String author,
        Action action,
        String reason,
        @Nullable Long version,
        String summary) {
    private static final int LONGEST_SUMMARY = 2_000;

    static AuditEntry of(Instant at, Signature by, Action action, @Nullable Long version, String summary) {
        String bounded = summary.length() > LONGEST_SUMMARY ? summary.substring(0, LONGEST_SUMMARY) + "…" : summary;
        return new AuditEntry(Json.FORMAT, at, by.author(), action, by.reason(), version, bounded);
    }
}
