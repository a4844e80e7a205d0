package dev.headgate.redis;

import dev.headgate.config.RedisSettings;
import dev.headgate.rule.ConfigException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.ByteArrayCodec;
import org.redisson.config.BaseConfig;
import org.redisson.config.BaseMasterSlaveServersConfig;
import org.redisson.config.Config;
import org.redisson.config.EqualJitterDelay;
import org.redisson.config.ReadMode;
import org.redisson.config.SslProvider;
import org.redisson.config.SubscriptionMode;
import org.redisson.config.TransportMode;

/**
 * The configuration of a Redisson client that the link owns. Addresses, credentials and TLS are the user's; retries,
 * timeouts, pools and threads are always the link's. It is a subclass because only those can see the topology.
 */
final class ClientConfig extends Config {
    private static final int CONNECT_TIMEOUT_MILLIS = 3_000;
    private static final int PING_INTERVAL_MILLIS = 3_000;

    private ClientConfig() {}

    private ClientConfig(Config original) {
        super(original);
    }

    static ClientConfig ofMaster(RedisSettings settings) {
        String file = settings.redissonConfig();
        ClientConfig config = switch (settings.client()) {
            case null -> file == null ? new ClientConfig() : new ClientConfig(RedissonFile.read(file));
            case RedissonClient client -> new ClientConfig(client.getConfig());
            case Config original -> new ClientConfig(original);
            case Object other ->
                throw new ConfigException("redis.client: expected a RedissonClient or a Redisson Config, but got a "
                        + other.getClass().getName());
        };
        config.signInAs(settings.username(), settings.password());
        if (settings.client() == null && file == null) {
            config.useServersOf(settings);
        }
        return config;
    }

    /** A client of one replica, with the master's TLS settings and, unless the URI has its own, its credentials. */
    static ClientConfig ofReplica(RedisSettings settings, String uri) {
        ClientConfig config = ofMaster(settings);
        BaseConfig<?> master = config.servers();
        config.setSingleServerConfig(null);
        config.setSentinelServersConfig(null);
        config.setClusterServersConfig(null);
        config.setMasterSlaveServersConfig(null);
        config.setReplicatedServersConfig(null);
        copy(master, config.useSingleServer());
        config.useServer(RedisAddress.parse(uri));
        return config;
    }

    private static String @Nullable [] orNull(List<String> names) {
        return names.isEmpty() ? null : names.toArray(String[]::new);
    }

    /** Redisson 3 keeps credentials and TLS with the servers, 4 still can, and neither copies them between kinds. */
    private static void copy(BaseConfig<?> from, BaseConfig<?> to) {
        try {
            for (Field field : BaseConfig.class.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    field.setAccessible(true);
                    field.set(to, field.get(from));
                }
            }
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private void useServersOf(RedisSettings settings) {
        RedisSettings.Tls tls = settings.tls();
        if (tls != null) {
            setSslTrustManagerFactory(tls.trust()).setSslKeyManagerFactory(tls.keys());
            setSslProtocols(orNull(tls.protocols())).setSslCiphers(orNull(tls.ciphers()));
        }
        for (String uri : settings.sentinels()) {
            var address = RedisAddress.parse(uri);
            var servers = useSentinelServers()
                    .addSentinelAddress(address.server())
                    .setMasterName(settings.masterName())
                    .setCheckSentinelsList(false);
            if (address.database() != 0) {
                if (servers.getDatabase() != 0 && servers.getDatabase() != address.database()) {
                    throw new ConfigException("redis.sentinels: the addresses name different databases");
                }
                servers.setDatabase(address.database());
            }
            if (address.password() != null) {
                servers.setSentinelUsername(address.username()).setSentinelPassword(address.password());
            }
        }
        for (String uri : settings.cluster()) {
            var address = RedisAddress.parse(uri);
            if (address.database() != 0) {
                throw new ConfigException(
                        "redis.cluster: a cluster has only database 0; remove /" + address.database());
            }
            useClusterServers()
                    .addNodeAddress(address.server())
                    .setCheckSlotsCoverage(false)
                    .setScanInterval(1_000);
            signInAs(address.username(), address.password());
        }
        String master = settings.master();
        if (master != null) {
            useServer(RedisAddress.parse(master));
        }
    }

    private void useServer(RedisAddress address) {
        useSingleServer().setAddress(address.server()).setDatabase(address.database());
        signInAs(address.username(), address.password());
    }

    @SuppressWarnings("deprecation")
    private void signInAs(@Nullable String username, @Nullable String password) {
        try {
            Optional.ofNullable(username).ifPresent(name -> setUsername(name));
            Optional.ofNullable(password).ifPresent(word -> setPassword(word));
        } catch (NoSuchMethodError redisson3) {
            Optional.ofNullable(username).ifPresent(name -> servers().setUsername(name));
            Optional.ofNullable(password).ifPresent(word -> servers().setPassword(word));
        }
    }

    /** Fits the client to the link. It connects on first use, so that one client serves many attempts. */
    ClientConfig tuned(LinkThreads threads) {
        setLazyInitialization(true).setUseScriptCache(false).setCodec(ByteArrayCodec.INSTANCE);
        setExecutor(threads.listeners()).setNettyThreads(1).setReferenceEnabled(false);
        if (RedissonFile.isBundled()) {
            refuseNativeCode();
        }
        if (getTransportMode() == TransportMode.NIO) {
            setEventLoopGroup(threads.io());
        }
        BaseConfig<?> servers = withOneConnectionPerServer();
        servers.setRetryAttempts(0);
        servers.setTimeout((int) Connection.TIMEOUT.toMillis());
        servers.setConnectTimeout(CONNECT_TIMEOUT_MILLIS);
        servers.setSubscriptionTimeout(CONNECT_TIMEOUT_MILLIS);
        servers.setPingConnectionInterval(PING_INTERVAL_MILLIS);
        servers.setReconnectionDelay(new EqualJitterDelay(Duration.ofMillis(100), Duration.ofSeconds(1)));
        servers.setSubscriptionsPerConnection(Integer.MAX_VALUE);
        return this;
    }

    @SuppressWarnings("deprecation")
    private void refuseNativeCode() {
        if (getTransportMode() != TransportMode.NIO
                || getSslProvider() != SslProvider.JDK
                || servers().getSslProvider() != SslProvider.JDK) {
            throw new ConfigException("redis.redissonConfig: a native transportMode or sslProvider needs Redisson among"
                    + " the application's dependencies; add it, or remove the setting");
        }
    }

    /** With a pool of under ten, Redisson pipelines: one connection then carries any number of calls at once. */
    private BaseConfig<?> withOneConnectionPerServer() {
        if (servers() instanceof BaseMasterSlaveServersConfig<?> many) {
            many.setMasterConnectionPoolSize(1);
            many.setMasterConnectionMinimumIdleSize(1);
            many.setReadMode(ReadMode.MASTER);
            many.setSubscriptionMode(SubscriptionMode.MASTER);
            return many;
        }
        return getSingleServerConfig().setConnectionPoolSize(1).setConnectionMinimumIdleSize(1);
    }

    private BaseConfig<?> servers() {
        return Stream.<BaseConfig<?>>of(
                        getSingleServerConfig(),
                        getSentinelServersConfig(),
                        getClusterServersConfig(),
                        getMasterSlaveServersConfig(),
                        getReplicatedServersConfig())
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow(() -> new ConfigException("redis: the Redisson configuration names no server"));
    }
}
