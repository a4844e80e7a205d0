package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.Headgate;
import dev.headgate.health.Health.State;
import dev.headgate.internal.share.Census.Post;
import dev.headgate.internal.share.Census.Row;
import dev.headgate.internal.share.Census.Want;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Never rewrite census-1.redis: a new format gets a new version in its rows, and a file of its own. */
class StoredCensusTest extends NodeFixture {
    /** Nodes know a tenant only by its hash, so that is part of the format. This is the hash of "acme". */
    private static final long ACME = 0x948AE901D1A0D212L;

    private static final Row FIRST = new Row(310.5, 2.25, List.of(new Want(1, ACME, 1, 300), new Want(2, 0, 70, 10.5)));
    private static final Row SECOND = new Row(4, 0, List.of(new Want(0, -1, 1, 4)));

    private static final Script GET = Script.of("return { redis.call('GET', KEYS[1]) }");

    private final RedisServer redis = redis();
    private final RedisLink link = link(s -> s.master(redis.uri()));

    private List<Row> post(long node, Row row) {
        return CensusScript.run(link, new KeyNames("test"), new Post(node, 0, 60_000, List.of("stored"), List.of(row)))
                .join()
                .get(0);
    }

    /** Nodes 1 and 2 have rows until the year 2100, node 3 has one of version 2, and that of node 4 has expired. */
    @Test
    void theFirstFormatOpensAndGoesOn() throws Exception {
        StoredFormatTest.load(
                redis, Path.of(getClass().getResource("census-1.redis").toURI()));
        Row own = new Row(1, 0, List.of());

        assertThat(post(5, own)).containsExactlyInAnyOrder(FIRST, SECOND);
        assertThat(post(1, own)).containsExactlyInAnyOrder(own, SECOND);
    }

    @Test
    void aNodeNamesItsTenantsAsTheStoredRowsDo() {
        List<Headgate> nodes = List.of(sharingNode(), sharingNode());
        nodes.forEach(node -> await(node, State.CONNECTED));
        Poll.until("a node tells its demand", () -> {
            nodes.forEach(node -> node.limit("r").forTenant("acme").tryAcquire());
            return !redis.command("KEYS", "*:census").isBlank();
        });

        String key = redis.command("KEYS", "*:census").strip();
        var stored = (byte[]) link.eval(GET, List.of(key), List.of()).join().get(0);

        assertThat(stored).containsSequence(ByteBuffer.allocate(8).putLong(ACME).array());
    }

    private Headgate sharingNode() {
        return resources.add(Headgate.builder()
                .configText("rules: [{name: r, limit: 10, per: 1s, fairBy: tenant}]")
                .metrics(new SimpleMeterRegistry())
                .redis(settings(s -> s.master(redis.uri())))
                .build());
    }
}
