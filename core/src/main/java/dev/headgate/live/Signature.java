package dev.headgate.live;

import dev.headgate.rule.ConfigException;

/** Who makes a change, and why. */
public record Signature(String author, String reason) {
    private static final int LONGEST_REASON = 500;

    public Signature {
        reason = reason.strip();
        if (reason.isEmpty() || reason.length() > LONGEST_REASON) {
            throw new ConfigException("reason: say why, in 1 to " + LONGEST_REASON + " characters");
        }
    }
}
