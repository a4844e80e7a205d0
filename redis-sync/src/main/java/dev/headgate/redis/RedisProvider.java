package dev.headgate.redis;

import dev.headgate.config.RedisSettings;
import dev.headgate.internal.share.Master;

/** Lets core find the Redis master without depending on it. */
public final class RedisProvider implements Master.Provider {
    /** Part of the stored format. It bounds how many masters of a Redis Cluster one namespace can use. */
    static final int SHARDS = 16;

    /** For {@link java.util.ServiceLoader}. */
    public RedisProvider() {}

    @Override
    public Master open(RedisSettings settings) {
        return new RedisMaster(settings, SHARDS, new RedisLink(settings));
    }
}
