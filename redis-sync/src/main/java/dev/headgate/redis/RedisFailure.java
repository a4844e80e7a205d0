package dev.headgate.redis;

import dev.headgate.internal.syntax.Causes;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.redisson.client.RedisTimeoutException;

/**
 * Why a call failed, in words for health and the log. It has no cause, because Redisson's exceptions quote the whole
 * command: the script, and with it users' keys.
 */
final class RedisFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Where Redis or Redisson goes on to quote the call. */
    private static final Pattern QUOTE =
            Pattern.compile("\\.* channel: |,? [Cc]ommand: |\\.? script: |, with args |\\n");

    /** After its first sentence, Redisson advises on its own settings, or describes its objects. */
    private static final Pattern ADVICE = Pattern.compile("[.!](?: |$)|:? (?:\\[id:|\\w+(?:@\\p{XDigit}+)? ?\\[\\w+=)");

    /** Known by Redis's text, since Redisson gives most of them no type, and Redis 6 wraps what a script meets. */
    enum Cause {
        MIGRATING("^TRYAGAIN", "Redis Cluster is moving a slot"),
        DEMOTED("READONLY|MASTERDOWN", "Redis is a read-only replica; redis.master must lead to the master"),
        CLUSTER_NODE(
                "^MOVED|SELECT is not allowed in cluster mode",
                "Redis is a node of a cluster; name it in redis.cluster, not redis.master"),
        NO_CLUSTER("cluster support disabled", "Redis is not a cluster; name it in redis.master, not redis.cluster"),
        NO_SENTINEL(
                "(?i)unknown command .SENTINEL",
                "Redis is not a sentinel; name it in redis.master, not redis.sentinels"),
        NO_SCRIPTS("(?i)unknown command .EVAL", "Redis runs no scripts (%s); a sentinel goes in redis.sentinels"),
        SIGN_IN(
                "WRONGPASS|NOAUTH|^ERR AUTH",
                "Redis refuses the sign-in (%s); check redis.username and redis.password"),
        DENIED(
                "NOPERM|ACL failure|user executing the script",
                "The Redis user lacks a right (%s); grant it with ACL SETUSER"),
        UNTRUSTED(
                "certification path|trust anchors",
                "Redis's certificate is not trusted; add its CA to the sslTruststore of a redis.redissonConfig"),
        CLIENT("^(?!)", "The Redis client has failed, whatever the state of Redis: %s"),
        ERROR("^[A-Z]{3,} |^command not allowed", "Redis answers with an error: %s"),
        UNREACHABLE("", "Redis cannot be reached: %s");

        private final Pattern sign;
        private final String words;

        Cause(String sign, String words) {
            this.sign = Pattern.compile(sign);
            this.words = words;
        }
    }

    private final Cause kind;

    RedisFailure(Cause kind, String message) {
        super(message, null, false, false);
        this.kind = kind;
    }

    static RedisFailure unreachable(String why) {
        return new RedisFailure(Cause.UNREACHABLE, Cause.UNREACHABLE.words.formatted(why));
    }

    static RedisFailure timeout() {
        return unreachable("no answer in " + Connection.TIMEOUT.toMillis() + " ms");
    }

    static RedisFailure of(Throwable failure) {
        Throwable root = Causes.root(failure);
        if (root instanceof RedisFailure known) {
            return known;
        }
        if (failure instanceof Error || root instanceof Error) {
            return new RedisFailure(Cause.CLIENT, Cause.CLIENT.words.formatted(root));
        }
        if (root instanceof RedisTimeoutException) {
            return unreachable("no answer in time");
        }
        String text = QUOTE.split(Causes.of(root), 2)[0];
        Cause kind = Arrays.stream(Cause.values())
                .filter(cause -> cause.sign.matcher(text).find())
                .findFirst()
                .orElseThrow();
        return new RedisFailure(
                kind, kind.words.formatted(kind == Cause.UNREACHABLE ? ADVICE.split(text, 2)[0] : text));
    }

    Cause kind() {
        return kind;
    }

    String words() {
        return String.valueOf(getMessage());
    }

    /** Without the class's name, since operators read it. */
    @Override
    @SuppressWarnings("OverrideThrowableToString")
    public String toString() {
        return words();
    }
}
