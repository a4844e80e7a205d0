package dev.headgate.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.redis.Script;
import dev.headgate.testbed.RedisServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.Jedis;

/** A real redis-server that runs scripts at the time that it is told. */
final class VirtualRedis implements AutoCloseable {
    /** What a script returned, and what it published: each a channel and a message. */
    record Result(List<Object> reply, List<List<byte[]>> published) {}

    private final RedisServer server = RedisServer.start();
    private final Jedis jedis = new Jedis(
            "127.0.0.1",
            server.port(),
            DefaultJedisClientConfig.builder()
                    .serverDefaultProtocol()
                    .timeoutMillis(60_000)
                    .build());
    private final Map<String, byte[]> wrapped = new HashMap<>();

    @SuppressWarnings("unchecked")
    Result eval(Script script, List<String> keys, List<byte[]> args, long epochMicros) {
        byte[] sha = wrapped.computeIfAbsent(script.sha(), _ -> load(script));
        List<byte[]> timed = new ArrayList<>(args);
        timed.add(Long.toString(epochMicros).getBytes(UTF_8));
        var both = (List<Object>)
                jedis.evalsha(sha, keys.stream().map(key -> key.getBytes(UTF_8)).toList(), timed);
        return new Result((List<Object>) both.get(0), (List<List<byte[]>>) both.get(1));
    }

    private byte[] load(Script script) {
        try (var in = Objects.requireNonNull(VirtualRedis.class.getResourceAsStream("virtual-time.lua"))) {
            String source = new String(in.readAllBytes(), UTF_8).replace("--SCRIPT", script.source());
            return jedis.scriptLoad(source.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the size of the largest record, in bytes. */
    long longestRecord() {
        return jedis.keys("*").stream()
                .filter(key -> jedis.type(key).equals("string"))
                .mapToLong(jedis::strlen)
                .max()
                .orElse(0);
    }

    void forgetAll() {
        jedis.flushAll();
    }

    /** Copies the data aside, as a replica that then falls behind. */
    void snapshot() {
        jedis.keys("*").forEach(key -> jedis.copy(key, key, 1, true));
    }

    /** Promotes the last snapshot. */
    void rollBack() {
        jedis.flushDB();
        jedis.swapDB(0, 1);
    }

    @Override
    public void close() {
        jedis.close();
        server.close();
    }
}
