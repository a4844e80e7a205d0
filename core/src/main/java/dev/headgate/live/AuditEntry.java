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
        String summary) {}
