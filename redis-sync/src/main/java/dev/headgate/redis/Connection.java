package dev.headgate.redis;

import static java.lang.System.Logger.Level.DEBUG;
import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import io.netty.util.HashedWheelTimer;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.redisson.Redisson;
import org.redisson.RedissonTopic;
import org.redisson.api.RScript;
import org.redisson.api.RTopic;
import org.redisson.api.RedissonClient;
import org.redisson.api.options.OptionalOptions;
import org.redisson.api.redisnode.RedisNodes;
import org.redisson.client.codec.ByteArrayCodec;
import org.redisson.client.codec.Codec;
import org.redisson.config.Config;

/**
 * The master or the replica, behind one Redisson client. Redisson reconnects by itself once it has connected, but
 * makes its first connection on the calling thread. So only {@link #connect} uses the client until that has worked.
 */
final class Connection implements AutoCloseable {
    static final Duration TIMEOUT = Duration.ofSeconds(2);

    private static final System.Logger LOG = System.getLogger(Connection.class.getName());

    /** A client is replaced after this many failed attempts, so that whatever they leave in it stays bounded. */
    private static final int ATTEMPTS_PER_CLIENT = 120;

    /** Redisson 3 has another name for it. */
    private static final RScript.ReturnType LIST = Stream.of(RScript.ReturnType.values())
            .filter(type -> type.name().matches("LIST|MULTI"))
            .findFirst()
            .orElseThrow();

    private record Session(RedissonClient client, RScript scripts) {}

    private final String role;
    private final Supplier<Config> config;
    private final Consumer<Session> greeting;
    private @Nullable RedissonClient borrowed;
    private volatile @Nullable RedissonClient owned;
    private volatile @Nullable Session session;
    private volatile RedisFailure lastFailure = RedisFailure.unreachable("not connected yet");
    private RedisFailure.@Nullable Cause logged;
    private long failures;

    private Connection(String role, Supplier<Config> config, Consumer<Session> greeting) {
        this.role = role;
        this.config = config;
        this.greeting = greeting;
    }

    /** Uses the application's client if there is one, and leaves it running on close. */
    static Connection toMaster(@Nullable RedissonClient borrowed, Supplier<Config> config, String key) {
        var connection = new Connection(
                "master",
                config,
                session -> session.scripts().eval(key, RScript.Mode.READ_WRITE, "return {}", LIST, List.of(key)));
        connection.borrowed = borrowed;
        return connection;
    }

    /** It runs no script, which a cluster's replica would redirect. Asking for the server makes the client connect. */
    static Connection toReplica(Config config) {
        return new Connection(
                "replica",
                () -> config,
                session -> session.client().getRedisNodes(RedisNodes.SINGLE).getInstance());
    }

    /**
     * Redisson has no setting for its timer's thread, which would keep the JVM of an unclosed limiter alive. A lazy
     * client has made that thread but not started it. On the module path, only the bundled Netty lets us in.
     */
    private static RedissonClient withDaemonTimer(RedissonClient client) {
        try {
            Field worker = HashedWheelTimer.class.getDeclaredField("workerThread");
            worker.setAccessible(true);
            ((Thread) worker.get(((Redisson) client).getServiceManager().getTimer())).setDaemon(true);
        } catch (ReflectiveOperationException | RuntimeException e) {
            LOG.log(DEBUG, "Redisson's timer will keep the JVM alive until the limiter is closed", e);
        }
        return client;
    }

    boolean isOpen() {
        return session != null;
    }

    /** Makes one blocking attempt unless it is open, and says whether it is. For one thread only. */
    boolean connect() {
        if (isOpen()) {
            return true;
        }
        try {
            session = open();
            LOG.log(logged == RedisFailure.Cause.DEMOTED ? DEBUG : INFO, "Connected to the Redis {0}", role);
        } catch (RuntimeException | Error e) {
            failed(RedisFailure.of(e));
            if (++failures % ATTEMPTS_PER_CLIENT == 0) {
                close();
            }
        }
        return isOpen();
    }

    private Session open() {
        RedissonClient client = borrowed != null ? borrowed : owned;
        if (client == null) {
            client = withDaemonTimer(Redisson.create(config.get()));
            owned = client;
        }
        // Set here as well as in the configuration, for a client that is the application's.
        RScript scripts = client.getScript(OptionalOptions.defaults()
                .codec(ByteArrayCodec.INSTANCE)
                .retryAttempts(0)
                .timeout(TIMEOUT));
        var opened = new Session(client, scripts);
        greeting.accept(opened);
        return opened;
    }

    private void failed(RedisFailure failure) {
        lastFailure = failure;
        if (failure.kind() != logged && !Thread.currentThread().isInterrupted()) {
            logged = failure.kind();
            LOG.log(WARNING, "Cannot connect to the Redis {0}, and will keep trying. {1}", role, failure.words());
        }
    }

    /**
     * Gives up connections that lead to the wrong server, which Redisson keeps for as long as they answer. Those of
     * the application's client are not ours to close, so a client of our own with its settings takes over.
     */
    void abandon(RedisFailure why) {
        failed(why);
        close();
        borrowed = null;
    }

    /** Runs a script, sent whole or named by its digest. It needs a key. Throws unless the connection is open. */
    CompletionStage<List<Object>> eval(Script script, boolean whole, List<String> keys, List<byte[]> args) {
        RScript scripts = session().scripts();
        RScript.Mode mode = RScript.Mode.READ_WRITE;
        List<Object> names = List.copyOf(keys);
        Object[] values = args.toArray();
        return whole
                ? scripts.evalAsync(keys.get(0), mode, script.source(), LIST, names, values)
                : scripts.evalShaAsync(keys.get(0), mode, script.sha(), LIST, names, values);
    }

    /** Waits for the reply, or throws {@link RedisFailure}. */
    List<Object> evalNow(Script script, String key, List<byte[]> args) {
        try {
            return session()
                    .scripts()
                    .eval(key, RScript.Mode.READ_WRITE, script.source(), LIST, List.of(key), args.toArray());
        } catch (RuntimeException e) {
            throw RedisFailure.of(e);
        }
    }

    RTopic topic(String channel) {
        RedissonClient current = session().client();
        Codec codec = ByteArrayCodec.INSTANCE;
        // Raw, because a client's name mapper does not reach the channels that scripts publish on.
        return current instanceof Redisson redisson
                ? RedissonTopic.createRaw(codec, redisson.getCommandExecutor(), channel)
                : current.getTopic(channel, codec);
    }

    private Session session() {
        Session current = session;
        if (current == null) {
            throw lastFailure;
        }
        return current;
    }

    @Override
    public void close() {
        RedissonClient current = owned;
        session = null;
        owned = null;
        if (current != null) {
            current.shutdown(0, 250, TimeUnit.MILLISECONDS);
        }
    }
}
