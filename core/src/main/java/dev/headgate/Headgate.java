package dev.headgate;

import dev.headgate.config.HeaderStyle;
import dev.headgate.config.Property;
import dev.headgate.config.RedisSettings;
import dev.headgate.config.Settings;
import dev.headgate.decision.Decision;
import dev.headgate.decision.LimitEvent;
import dev.headgate.decision.Quota;
import dev.headgate.health.Health;
import dev.headgate.http.HttpLimiter;
import dev.headgate.http.Rejection;
import dev.headgate.http.Reply;
import dev.headgate.http.Request;
import dev.headgate.internal.config.ConfigFile;
import dev.headgate.internal.engine.KeyFunction;
import dev.headgate.internal.http.Extensions;
import dev.headgate.rule.ConfigException;
import dev.headgate.rule.Rule;
import dev.headgate.rule.RuleBook;
import dev.headgate.time.Clock;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.net.URL;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A process's rate limiter. Make one, share it among all threads, and close it when the application stops.
 *
 * <pre>{@code
 * try (Decision call = headgate.tryAcquire("payment-provider", merchantId)) {
 *     if (!call.allowed()) return retryIn(call.retryAfter());
 *     ...
 * }
 * }</pre>
 *
 * <p>The methods that take a rule's name are short for those of {@link #limit}, and throw {@link ConfigException} if
 * there is no such rule.
 */
public final class Headgate implements AutoCloseable {
    private final Assembly parts;
    private final ConcurrentHashMap<String, Limit> limits = new ConcurrentHashMap<>();

    private Headgate(Assembly parts) {
        this.parts = parts;
    }

    /** Starts a limiter that finds its headgate.yaml, unless it is told otherwise. */
    public static Builder builder() {
        return new Builder();
    }

    /** One rule, with all that can be done with it. */
    public Limit limit(String rule) {
        Limit limit = limits.get(rule);
        return limit != null ? limit : limits.computeIfAbsent(rule, name -> Limit.of(parts.engine, name));
    }

    /** Prepares several rules to charge each call together, all or none. Call it once, and keep the result. */
    public Limits limits(String... rules) {
        return Limits.of(parts.engine, List.of(rules));
    }

    /** Decides a call under a rule that has one counter. */
    public Decision tryAcquire(String rule) {
        return limit(rule).tryAcquire();
    }

    /** Decides a call. It waits only for the rule's own {@code queue}, or briefly for the master. */
    public Decision tryAcquire(String rule, @Nullable String key) {
        return limit(rule).tryAcquire(key);
    }

    /** Decides a call that uses {@code cost} in place of the rule's cost. */
    public Decision tryAcquire(String rule, @Nullable String key, long cost) {
        return limit(rule).tryAcquire(key, cost);
    }

    /** Decides a call whose key has a part for each entry of the rule's {@code by}. */
    public Decision tryAcquire(String rule, List<? extends @Nullable String> key) {
        return limit(rule).tryAcquire(key);
    }

    /** Waits in line for up to the timeout. */
    public Decision acquire(String rule, @Nullable String key, Duration timeout) {
        return limit(rule).acquire(key, timeout);
    }

    /** Waits in line for up to the timeout, without holding a thread. */
    public CompletionStage<Decision> acquireAsync(String rule, @Nullable String key, Duration timeout) {
        return limit(rule).acquireAsync(key, timeout);
    }

    /** What a key has left, without spending any of it. */
    public Quota quota(String rule, String... key) {
        return limit(rule).quota(key);
    }

    /** Forgets a key's usage and ban, in the whole fleet. */
    public CompletionStage<Void> reset(String rule, String... key) {
        return limit(rule).reset(key);
    }

    /** How this node stands with its fleet. */
    public Health health() {
        return parts.engine.health();
    }

    /** The rules in force. {@link #operations} changes them. */
    public RuleBook rules() {
        return new RuleBook() {
            @Override
            public List<Rule> all() {
                return List.copyOf(parts.engine.rules().rules());
            }

            @Override
            public List<String> unused() {
                return parts.engine.book().unused();
            }
        };
    }

    /** Live rules with their history, and the state of the fleet. */
    public Operations operations() {
        return parts.operations;
    }

    public Settings settings() {
        return parts.settings;
    }

    /** This limiter as HTTP adapters use it. */
    public HttpLimiter http() {
        return parts.http;
    }

    /** Rejects the calls that wait, reports all usage, leaves the fleet, stops all threads and removes the meters. */
    @Override
    public void close() {
        parts.stop();
    }

    /** Builds a {@link Headgate}. Settings given here replace the file's; the file's rules override those given here. */
    public static final class Builder {
        private final List<Consumer<Settings.Builder>> changes = new ArrayList<>();
        private final List<Rule> rules = new ArrayList<>();
        private final Extensions extensions = new Extensions();
        private Supplier<ConfigFile> config = () -> discover(null);
        private boolean ownRedis;
        private @Nullable Clock clock;
        private @Nullable Object registry; // Untyped, because Micrometer may be absent.

        private Builder() {}

        /** Reads a file's path, or {@code classpath:} and a resource's name. Null looks in the usual places. */
        public Builder config(@Nullable String location) {
            config = () -> discover(location);
            return this;
        }

        /** Reads this file. Null looks in the usual places. */
        public Builder config(@Nullable Path file) {
            config = () -> file == null ? discover(null) : ConfigFile.read(file, ownRedis);
            return this;
        }

        /** Reads a resource of the application. The name stands for it in messages. */
        public Builder config(URL resource, String name) {
            config = () -> ConfigFile.follow(resource, name, ownRedis);
            return this;
        }

        /**
         * Reads what a framework has flattened into properties, in place of a file.
         *
         * @param sources the properties of each source. A value, or a whole list, comes from the first source that has it.
         * @param expander replaces the framework's placeholders in a value
         */
        public Builder configProperties(List<List<Property>> sources, UnaryOperator<String> expander) {
            return use(ConfigFile.of(sources, expander));
        }

        /** Uses this text in place of a file. */
        public Builder configText(String yaml) {
            return use(ConfigFile.parse(yaml, "configText"));
        }

        /** Looks for no file. */
        public Builder withoutConfig() {
            return use(ConfigFile.empty());
        }

        public Builder rule(Rule rule) {
            rules.add(rule);
            return this;
        }

        /** Changes any of the settings, after the file has been read. */
        public Builder settings(Consumer<Settings.Builder> change) {
            changes.add(change);
            return this;
        }

        public Builder region(String region) {
            return settings(settings -> settings.region(region));
        }

        public Builder trustedProxies(String... ranges) {
            return settings(settings -> settings.trustedProxies(ranges));
        }

        public Builder maxKeys(long maxKeys) {
            return settings(settings -> settings.maxKeys(maxKeys));
        }

        public Builder headers(HeaderStyle headers) {
            return settings(settings -> settings.headers(headers));
        }

        /** Shares limits through Redis; null runs as one node, whatever the file says. */
        public Builder redis(@Nullable RedisSettings redis) {
            ownRedis = true;
            return settings(settings -> settings.redis(redis));
        }

        /** Defines a dimension as a part of the request, such as {@code header:X-Tenant}. */
        public Builder dimension(String name, String source) {
            return settings(settings -> settings.dimension(name, source));
        }

        /** Defines a dimension by code. A null or blank result means that the request has no value. */
        public Builder dimension(String name, Function<Request, @Nullable String> resolver) {
            extensions.dimensions.add("dimension", name, resolver);
            return this;
        }

        /** Defines a function that rules can name as their cost. */
        public Builder cost(String name, ToLongFunction<Request> function) {
            extensions.costs.add("cost function", name, function);
            return this;
        }

        /**
         * Defines a function that rules can name in {@code limitFrom}. It runs on the limiter's threads, and may block. Its
         * answers are kept, and those in use are refreshed in the background every five minutes.
         *
         * @param limitOfKey takes a key, with {@code |} between several parts; null leaves the key to the rule's own limit
         */
        public Builder limitFrom(String name, Function<String, ? extends @Nullable Number> limitOfKey) {
            return limitFrom(name, KeyFunction.USUAL_REFRESH, limitOfKey);
        }

        /** The same with another time between refreshes, of a second or more. */
        public Builder limitFrom(
                String name, Duration refreshAfter, Function<String, ? extends @Nullable Number> limitOfKey) {
            extensions.limits.add("limitFrom function", name, new KeyFunction(limitOfKey, refreshAfter));
            return this;
        }

        /**
         * Defines a function that rules can name as their {@code anchor}. It is called like that of {@link #limitFrom}.
         *
         * @param dayOfKey gives the day on which a key's periods begin: of the month, or of the week with 1 for Monday; null for the first
         */
        public Builder anchor(String name, Function<String, ? extends @Nullable Number> dayOfKey) {
            extensions.anchors.add("anchor function", name, new KeyFunction(dayOfKey, KeyFunction.USUAL_REFRESH));
            return this;
        }

        /** Defines a degraded answer that rules can name as their fallback. */
        public Builder fallback(String name, Function<Rejection, Reply> fallback) {
            extensions.fallbacks.add("fallback", name, fallback);
            return this;
        }

        /** Replaces the reply to every rejection that has no fallback. */
        public Builder rejection(Function<Rejection, Reply> response) {
            extensions.rejection = Objects.requireNonNull(response);
            return this;
        }

        /**
         * Adds a listener for rejections, bans and thresholds. It is called on a thread that no request waits for, and misses
         * events if it falls too far behind.
         */
        public Builder listener(Consumer<? super LimitEvent> listener) {
            extensions.listeners.add(Objects.requireNonNull(listener));
            return this;
        }

        /** Marks the current observation, and so the trace, of each rejected request. The application brings Micrometer. */
        public Builder observations(ObservationRegistry registry) {
            extensions.observations = registry;
            return this;
        }

        /** Takes time from this clock, such as a {@link dev.headgate.time.FakeClock}, and closes it at the end. */
        public Builder clock(Clock clock) {
            this.clock = clock;
            return this;
        }

        /** Publishes metrics here, in place of Micrometer's global registry. The application brings Micrometer. */
        public Builder metrics(MeterRegistry registry) {
            this.registry = registry;
            return this;
        }

        /**
         * Checks all rules and settings, and starts the limiter. With Redis, it waits a bounded time to join the fleet; if
         * Redis is down, it starts all the same and joins later.
         *
         * @throws ConfigException with the place and the cause, before any thread has started
         */
        public Headgate build() {
            ConfigFile file = config.get();
            Settings.Builder changed = file.settings().toBuilder();
            changes.forEach(change -> change.accept(changed));
            Clock time = Objects.requireNonNullElseGet(clock, Clock::system);
            return new Headgate(new Assembly(file, changed.build(), rules, extensions.copy(), time, registry));
        }

        private Builder use(ConfigFile file) {
            config = () -> file;
            return this;
        }

        private ConfigFile discover(@Nullable String location) {
            ClassLoader application = Thread.currentThread().getContextClassLoader();
            ClassLoader loader = Objects.requireNonNullElse(application, Headgate.class.getClassLoader());
            return ConfigFile.discover(location, loader, System.getenv(), ownRedis);
        }
    }
}
