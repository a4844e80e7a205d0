package dev.headgate.redis;

import dev.headgate.config.RedisSettings;
import dev.headgate.rule.ConfigException;

/**
 * Opens a link on the application's own Redisson. The build leaves this class as it is, and gives it a second copy of
 * {@link RedisLink} and its helpers, which calls {@code org.redisson} where the first calls the bundled Redisson. So
 * those classes must link against 3.52 as well as 4.x.
 */
final class OwnRedisson {
    private OwnRedisson() {}

    static boolean isPresent() {
        return OwnRedisson.class.getClassLoader().getResource("org/redisson/Redisson.class") != null;
    }

    static Transport link(RedisSettings settings) {
        if (!isPresent()) {
            throw new ConfigException("redis.client: expected a RedissonClient or a Redisson Config, but the class"
                    + " loader of headgate-redis-sync has no Redisson");
        }
        try {
            return new RedisLink(settings);
        } catch (LinkageError e) {
            throw new ConfigException("redis: the application's Redisson must be 3.52 or 4.x to be used here (" + e
                    + "). With redis.master, redis.sentinels or redis.cluster, any version will do");
        }
    }
}
