package dev.headgate.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.config.RedisSettings;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Resources;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AutoClose;

/** What the tests of the link share. All of it waits rather than hurries, so that a loaded machine passes too. */
abstract class LinkFixture {
    static final String CHANNEL = "test:notices";
    static final Script COUNT = Script.of("return { redis.call('INCR', KEYS[1]) }");

    private static final Script PUBLISH = Script.of("return { redis.call('PUBLISH', ARGV[1], ARGV[2]) }");

    @AutoClose
    final Resources resources = new Resources();

    final Set<String> heard = ConcurrentHashMap.newKeySet();

    static RedisSettings settings(UnaryOperator<RedisSettings.Builder> choices) {
        return choices.apply(RedisSettings.builder().namespace("test")).build();
    }

    /** A link that listens to {@link #CHANNEL}. */
    RedisLink link(UnaryOperator<RedisSettings.Builder> choices) {
        RedisLink link = resources.add(new RedisLink(settings(choices)));
        link.subscribe(CHANNEL, message -> heard.add(new String(message, UTF_8)));
        return link;
    }

    /** A link that is known to work, in both directions. */
    RedisLink workingLink(UnaryOperator<RedisSettings.Builder> choices) {
        RedisLink link = link(choices);
        awaitNotice(link);
        return link;
    }

    /** A working link on whichever Redisson the settings call for. */
    Transport workingTransport(UnaryOperator<RedisSettings.Builder> choices) {
        Transport link = resources.add(RedisProvider.link(settings(choices)));
        link.subscribe(CHANNEL, message -> heard.add(new String(message, UTF_8)));
        awaitNotice(link);
        return link;
    }

    RedisServer redis(String... directives) {
        return resources.add(RedisServer.start(directives));
    }

    static CompletableFuture<List<Object>> count(Transport link, String key) {
        return link.eval(COUNT, List.of(key), List.of());
    }

    static boolean succeeds(CompletableFuture<?> call) {
        return call.handle((reply, failure) -> failure == null).join();
    }

    /** Publishes from a script until the link hears it. */
    void awaitNotice(Transport link) {
        String notice = UUID.randomUUID().toString();
        List<byte[]> args = List.of(CHANNEL.getBytes(UTF_8), notice.getBytes(UTF_8));
        Poll.until(
                "a notice arrives", () -> succeeds(link.eval(PUBLISH, List.of("{0}"), args)) && heard.contains(notice));
    }

    static boolean hasSubscriber(RedisServer server) {
        return server.command("PUBSUB", "CHANNELS").lines().anyMatch(CHANNEL::equals);
    }
}
