package dev.headgate.containers.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.Headgate;
import dev.headgate.testbed.DelayProxy;
import dev.headgate.testbed.RedisServer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;

/** The Redis of the suite's applications, with a namespace for each. It runs until the tests end. */
public final class Fleet {
    private static final RedisServer REDIS = RedisServer.start();
    private static final DelayProxy LINK = DelayProxy.start(REDIS.port(), Duration.ZERO);

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(REDIS::close));
    }

    private Fleet() {}

    /** The way from the applications to Redis. */
    public static DelayProxy link() {
        return LINK;
    }

    /** The text of an application's headgate.yaml. */
    public static String config(String name) {
        return config(name, LINK.uri());
    }

    /** Starts a second node of the application, in this process. */
    public static Headgate join(String name) {
        return Headgate.builder()
                .configText(config(name, REDIS.uri()))
                .metrics(new SimpleMeterRegistry())
                .build();
    }

    private static String config(String name, String master) {
        try (InputStream rules = Fleet.class.getResourceAsStream("/containers/rest.yaml")) {
            return new String(rules.readAllBytes(), UTF_8)
                    + "redis: { master: '%s', namespace: %s, slowCall: 20s, maxWait: 20s, reportInterval: 1s }\n"
                            .formatted(master, name);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
