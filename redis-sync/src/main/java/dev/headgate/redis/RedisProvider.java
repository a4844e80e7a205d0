package dev.headgate.redis;

import dev.headgate.config.RedisSettings;
import dev.headgate.internal.share.Master;
import dev.headgate.rule.ConfigException;

/** Lets core find the Redis master without depending on it. */
public final class RedisProvider implements Master.Provider {
    /** Part of the stored format. It bounds how many masters of a Redis Cluster one namespace can use. */
    static final int SHARDS = 16;

    /** For {@link java.util.ServiceLoader}. */
    public RedisProvider() {}

    @Override
    public Master open(RedisSettings settings) {
        return new RedisMaster(settings, SHARDS, link(settings));
    }

    /** The bundled Redisson serves, unless the settings hold or name something of the application's own. */
    static Transport link(RedisSettings settings) {
        if (settings.client() != null) {
            return OwnRedisson.link(settings);
        }
        try {
            return new RedisLink(settings);
        } catch (ConfigException e) {
            if (settings.redissonConfig() != null && OwnRedisson.isPresent()) {
                return OwnRedisson.link(settings);
            }
            throw e;
        }
    }
}
