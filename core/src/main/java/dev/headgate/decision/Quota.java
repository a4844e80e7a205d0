package dev.headgate.decision;

import java.time.Duration;

/**
 * What a key has left. In a fleet this counts what the other nodes have reported.
 *
 * @param limit the key's limit; for a token bucket, its burst
 * @param remaining how much of it is left
 * @param resetAfter how long it takes until there is more
 */
public record Quota(long limit, long remaining, Duration resetAfter) {}
