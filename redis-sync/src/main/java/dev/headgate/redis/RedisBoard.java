package dev.headgate.redis;

import static dev.headgate.redis.OperationScript.text;

import dev.headgate.config.RedisSettings;
import dev.headgate.fleet.KeyUsage.Holding;
import dev.headgate.internal.monitoring.Board;
import dev.headgate.internal.share.Sender;
import dev.headgate.internal.share.Shares;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The nodes' pulses on the master, and a read-only look at its windows. */
final class RedisBoard implements Board {
    private static final Script PULSES = Script.load("pulses.lua");
    private static final Script HOLDINGS = Script.load("shard.lua", "record.lua", "holdings.lua");

    private final RedisSettings settings;
    private final KeyNames names;
    private final OperationScript pulses;

    RedisBoard(RedisSettings settings, Transport transport, KeyNames names) {
        this.settings = settings;
        this.names = names;
        this.pulses = new OperationScript(
                transport,
                PULSES,
                names.ofOperations("stamp", "releases", "audit", "pulses", "heard", "blocks", "remains"));
    }

    @Override
    public CompletableFuture<Echo> post(String node, String region, String pulse, String brief) {
        return pulses.run("post", node, region, pulse, brief)
                .thenApply(reply -> new Echo(
                        (Long) reply.get(0), text(reply.get(1)), text(reply.get(2)), (Long) reply.get(3), (Long)
                                reply.get(4)));
    }

    @Override
    public void withdraw(String node, String region) {
        var _ = pulses.run("withdraw", node, region);
    }

    @Override
    public CompletableFuture<Postings> postings() {
        return pulses.run("postings")
                .thenApply(reply -> new Postings(
                        (Long) reply.get(0),
                        rows(
                                (List<?>) reply.get(1),
                                row -> new Posting((Long) row.get(0), (Long) row.get(1) == 1, text(row.get(2))))));
    }

    @Override
    public CompletableFuture<List<Holding>> holdings(Shares.Place place) {
        List<String> keys = new ArrayList<>(names.ofShard(place.shard()));
        keys.add(names.record(place.shard(), place.name()));
        // Reading a record takes the lease from its sender, who is otherwise nobody.
        byte[] sender = Wire.sender(new Sender(place.shard(), 0, 0, 0, 0, 0, false, 0), settings);
        return pulses.transport()
                .evalPatiently(HOLDINGS, keys, List.of(new byte[0], sender))
                .thenApply(reply ->
                        rows(reply, row -> new Holding(text(row.get(0)), (Long) row.get(1), (Long) row.get(2))));
    }

    private static <T> List<T> rows(List<?> rows, Function<List<?>, T> read) {
        return rows.stream().map(row -> read.apply((List<?>) row)).toList();
    }
}
