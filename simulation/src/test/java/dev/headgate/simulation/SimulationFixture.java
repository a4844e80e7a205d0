package dev.headgate.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.config.RedisSettings;
import dev.headgate.decision.Decision;
import dev.headgate.rule.Rule;
import dev.headgate.rule.RuleBuilder;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

abstract class SimulationFixture {
    static final long MINUTE = 60 * World.SECOND;
    static final Logger NODE_LOG = Logger.getLogger("dev.headgate.internal.share");
    static VirtualRedis redis;

    World world;

    @BeforeAll
    static void startRedis() {
        NODE_LOG.setLevel(Level.OFF);
        redis = new VirtualRedis();
    }

    @AfterAll
    static void stopRedis() {
        redis.close();
    }

    void fleet(List<Long> regions, int nodes) {
        fleet(regions, nodes, RedisSettings.builder());
    }

    void fleet(List<Long> regions, int nodes, RedisSettings.Builder settings) {
        world = new World(redis, 7, regions, 2, settings).start(nodes);
    }

    static RuleBuilder perMinute(int limit) {
        return Rule.named("rule").limit(limit).per("1m").by("user");
    }

    /** One request, with time running until it is decided. */
    Decision request(int place, Rule rule, String key) {
        return await(world.nodes.get(place).request(rule, key));
    }

    <T> T await(CompletableFuture<T> result) {
        for (long end = world.now() + MINUTE; !result.isDone(); world.runFor(World.MILLI / 10)) {
            assertThat(world.now()).as("the time of a call that never ends").isLessThan(end);
        }
        return result.join();
    }

    /** Requests in the same instant, to the places in turn, with time running until all are decided. */
    List<Decision> decideAtOnce(Rule rule, String key, int count, int cost, int... places) {
        var all = IntStream.range(0, count)
                .mapToObj(i -> world.nodes.get(places[i % places.length]).request(rule, key, cost))
                .toList();
        return all.stream().map(this::await).toList();
    }

    int atOnce(Rule rule, String key, int count, int cost, int... places) {
        return (int) decideAtOnce(rule, key, count, cost, places).stream()
                .filter(Decision::allowed)
                .count();
    }

    /** Requests at even gaps, to the places in turn. Returns how many were admitted. */
    int send(Rule rule, String key, int count, long gapNanos, int... places) {
        int admitted = 0;
        for (int i = 0; i < count; i++) {
            admitted += request(places[i % places.length], rule, key).allowed() ? 1 : 0;
            world.runFor(gapNanos);
        }
        return admitted;
    }
}
