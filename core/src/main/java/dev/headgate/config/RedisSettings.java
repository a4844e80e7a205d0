package dev.headgate.config;

import dev.headgate.internal.config.Checks;
import dev.headgate.internal.syntax.Durations;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.ConfigException;
import jakarta.validation.constraints.Pattern;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManagerFactory;
import org.hibernate.validator.constraints.Range;
import org.hibernate.validator.constraints.time.DurationMin;
import org.jspecify.annotations.Nullable;

/**
 * How a node reaches the master, and the timing of sharing. Make one with {@link #builder()}, which checks each value.
 *
 * @param enabled false runs as one node, and needs no other setting
 * @param namespace keeps this application's counters apart from any other's
 * @param master a {@code redis://} or {@code rediss://} address, which may hold a user and a password
 * @param replica the replica in this node's region
 * @param sentinels the sentinels' addresses, in place of a master
 * @param masterName the name under which the sentinels know the master
 * @param cluster addresses of Redis Cluster nodes, in place of a master
 * @param username the ACL user
 * @param password the password
 * @param redissonConfig the path of a Redisson YAML file, in place of a master
 * @param client the application's {@code RedissonClient} or {@code Config}, in place of a master
 * @param tls what {@link #withTls} gave
 * @param expectedNodes the split to use until the master has been reached once
 * @param maxWait the longest that a request waits for a top-up; zero never waits
 * @param slowCall a write that takes longer counts as failed
 * @param exactTimeout the longest that an exact rule waits for the master
 * @param reportInterval how often a node reports its usage
 * @param lease how long a silent node keeps its shares
 * @param coolDown how long shares stay put after the master returns
 */
public record RedisSettings(
        boolean enabled,
        String namespace,
        @Nullable String master,
        @Nullable String replica,
        List<String> sentinels,
        @Nullable String masterName,
        List<String> cluster,
        @Nullable String username,
        @Nullable String password,
        @Nullable String redissonConfig,
        @Nullable Object client,
        @Nullable Tls tls,
        int expectedNodes,
        Duration maxWait,
        Duration slowCall,
        Duration exactTimeout,
        Duration reportInterval,
        Duration lease,
        Duration coolDown) {

    /** Whom a {@code rediss://} connection trusts, and what it presents. An empty list leaves the JVM's choice. */
    public record Tls(
            TrustManagerFactory trust, KeyManagerFactory keys, List<String> protocols, List<String> ciphers) {}

    public static Builder builder() {
        return new Builder();
    }

    /** These settings, with certificates that a framework has loaded. A Redisson file or client keeps its own. */
    public RedisSettings withTls(Tls given) {
        return new RedisSettings(
                enabled,
                namespace,
                master,
                replica,
                sentinels,
                masterName,
                cluster,
                username,
                password,
                redissonConfig,
                client,
                given,
                expectedNodes,
                maxWait,
                slowCall,
                exactTimeout,
                reportInterval,
                lease,
                coolDown);
    }

    /** The namespace and the addresses, without credentials. */
    @Override
    public String toString() {
        List<String> addresses = Stream.of(Stream.of(master, replica), sentinels.stream(), cluster.stream())
                .flatMap(some -> some)
                .filter(Objects::nonNull)
                .map(RedisAddresses::withoutCredentials)
                .toList();
        return "RedisSettings[" + namespace + " at " + addresses + "]";
    }

    /** Builds {@link RedisSettings}. A bad value throws {@link ConfigException} at once. */
    public static final class Builder {
        private static final String POSITIVE = "must be at least 1ms";

        @Pattern(regexp = Checks.LABEL, message = Checks.NO_LABEL)
        private String namespace = "";

        private boolean enabled = true;
        private @Nullable String master;
        private @Nullable String replica;
        private List<String> sentinels = List.of();
        private @Nullable String masterName;
        private List<String> cluster = List.of();
        private @Nullable String username;
        private @Nullable String password;
        private @Nullable String redissonConfig;
        private @Nullable Object client;

        @Range(min = 1, max = 10_000, message = "must be between 1 and 10000")
        private long expectedNodes = 1;

        private Duration maxWait = Duration.ofSeconds(3);

        @DurationMin(millis = 1, message = POSITIVE)
        private Duration slowCall = Duration.ofMillis(200);

        @DurationMin(millis = 1, message = POSITIVE)
        private Duration exactTimeout = Duration.ofSeconds(3);

        @DurationMin(millis = 1, message = POSITIVE)
        private Duration reportInterval = Duration.ofSeconds(5);

        @DurationMin(millis = 1, message = POSITIVE)
        private Duration lease = Duration.ofSeconds(30);

        private Duration coolDown = Duration.ofMinutes(1);

        private Builder() {}

        public Builder enabled(boolean enabled) {
            this.enabled = enabled;
            return this;
        }

        public Builder namespace(String namespace) {
            this.namespace = Checks.valid(this, "namespace", Words.trim(namespace));
            return this;
        }

        /** Null or blank means none, as from a variable that is not set. */
        public Builder master(@Nullable String address) {
            this.master = address == null || address.isBlank() ? null : RedisAddresses.check("master", address);
            return this;
        }

        public Builder replica(String address) {
            this.replica = RedisAddresses.check("replica", address);
            return this;
        }

        public Builder sentinels(String... addresses) {
            return sentinels(List.of(addresses));
        }

        public Builder sentinels(List<String> addresses) {
            this.sentinels = addresses("sentinels", addresses);
            return this;
        }

        public Builder cluster(String... addresses) {
            return cluster(List.of(addresses));
        }

        public Builder cluster(List<String> addresses) {
            this.cluster = addresses("cluster", addresses);
            return this;
        }

        public Builder masterName(String masterName) {
            this.masterName = masterName;
            return this;
        }

        public Builder username(String username) {
            this.username = username;
            return this;
        }

        public Builder password(String password) {
            this.password = password;
            return this;
        }

        public Builder redissonConfig(String redissonConfig) {
            this.redissonConfig = redissonConfig;
            return this;
        }

        public Builder client(Object client) {
            this.client = client;
            return this;
        }

        public Builder expectedNodes(long expectedNodes) {
            this.expectedNodes = Checks.valid(this, "expectedNodes", expectedNodes);
            return this;
        }

        public Builder maxWait(Duration maxWait) {
            this.maxWait = duration("maxWait", maxWait);
            return this;
        }

        public Builder slowCall(Duration slowCall) {
            this.slowCall = duration("slowCall", slowCall);
            return this;
        }

        public Builder exactTimeout(Duration exactTimeout) {
            this.exactTimeout = duration("exactTimeout", exactTimeout);
            return this;
        }

        public Builder reportInterval(Duration reportInterval) {
            this.reportInterval = duration("reportInterval", reportInterval);
            return this;
        }

        public Builder lease(Duration lease) {
            this.lease = duration("lease", lease);
            return this;
        }

        public Builder coolDown(Duration coolDown) {
            this.coolDown = duration("coolDown", coolDown);
            return this;
        }

        /** The settings, or a {@link ConfigException} if something is missing or they contradict each other. */
        public RedisSettings build() {
            Checks.require(
                    !enabled || !namespace.isEmpty(),
                    "namespace",
                    "is missing; it keeps two applications from sharing counters");
            long ways = Stream.of(
                            master != null,
                            !sentinels.isEmpty(),
                            !cluster.isEmpty(),
                            redissonConfig != null,
                            client != null)
                    .filter(given -> given)
                    .count();
            Checks.require(
                    !enabled || ways > 0,
                    "master",
                    "is missing; give it, or sentinels, cluster or redissonConfig, or set enabled: false");
            Checks.require(
                    ways <= 1, "master", "give only one of master, sentinels, cluster, redissonConfig and a client");
            Checks.require(sentinels.isEmpty() == (masterName == null), "masterName", "goes together with sentinels");
            Checks.require(
                    lease.compareTo(reportInterval) > 0,
                    "lease",
                    "must be longer than reportInterval, which is " + Durations.format(reportInterval));
            return new RedisSettings(
                    enabled,
                    namespace,
                    master,
                    replica,
                    sentinels,
                    masterName,
                    cluster,
                    username,
                    password,
                    redissonConfig,
                    client,
                    null,
                    (int) expectedNodes,
                    maxWait,
                    slowCall,
                    exactTimeout,
                    reportInterval,
                    lease,
                    coolDown);
        }

        private static List<String> addresses(String field, List<String> addresses) {
            return addresses.stream()
                    .map(address -> RedisAddresses.check(field, address))
                    .toList();
        }

        private Duration duration(String field, Duration value) {
            return Checks.valid(this, field, Checks.field(field, () -> Durations.check(value)));
        }
    }
}
