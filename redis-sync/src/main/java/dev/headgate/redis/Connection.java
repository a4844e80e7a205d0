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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.redisson.Redisson;
import org.redisson.RedissonTopic;
import org.redisson.api.RScript;
import org.redisson.api.RTopic;
import org.redisson.api.RedissonClient;
import org.redisson.api.options.OptionalOptions;
import org.redisson.client.RedisConnectionException;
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

    private record Session(RedissonClient client, RScript scripts) {}

    private final String role;
    private final Supplier<RedissonClient> clients;
    private final boolean owned;
    private volatile @Nullable RedissonClient client;
    private volatile @Nullable Session session;
    private volatile @Nullable RuntimeException lastFailure;
    private long failures;

    private Connection(String role, Supplier<RedissonClient> clients, boolean owned) {
        this.role = role;
        this.clients = clients;
        this.owned = owned;
    }

    static Connection owning(String role, Config config) {
        return new Connection(role, () -> withDaemonTimer(Redisson.create(config)), true);
    }

    /**
     * Redisson has no setting for its timer's thread, which would keep the JVM of an unclosed limiter alive. A lazy
     * client has made that thread but not started it. On the module path, Netty does not let us in.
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

    /** Uses the application's client, and leaves it running on close. */
    static Connection borrowing(String role, RedissonClient client) {
        return new Connection(role, () -> client, false);
    }

    /** Makes one blocking attempt unless an earlier one has worked, and says whether any has. For one thread only. */
    boolean connect() {
        if (session != null) {
            return true;
        }
        try {
            session = open();
            LOG.log(INFO, "Connected to the Redis {0}", role);
        } catch (RuntimeException e) {
            lastFailure = e;
            if (failures++ == 0 && !Thread.currentThread().isInterrupted()) {
                LOG.log(WARNING, "Cannot connect to the Redis {0}, and will keep trying: {1}", role, rootCause(e));
            }
            if (failures % ATTEMPTS_PER_CLIENT == 0) {
                close();
            }
        }
        return session != null;
    }

    private Session open() {
        RedissonClient current = client;
        if (current == null) {
            current = clients.get();
            client = current;
        }
        // Set here as well as in the configuration, for a client that is the application's.
        RScript scripts = current.getScript(OptionalOptions.defaults()
                .codec(ByteArrayCodec.INSTANCE)
                .retryAttempts(0)
                .timeout(TIMEOUT));
        scripts.eval(RScript.Mode.READ_WRITE, "return 1", RScript.ReturnType.LONG);
        return new Session(current, scripts);
    }

    static Throwable rootCause(Throwable failure) {
        return failure.getCause() == null ? failure : rootCause(failure.getCause());
    }

    /** Runs a script, sent whole or named by its digest. Throws if no attempt to connect has worked yet. */
    CompletionStage<List<Object>> eval(Script script, boolean whole, List<String> keys, List<byte[]> args) {
        RScript scripts = session().scripts();
        RScript.Mode mode = RScript.Mode.READ_WRITE;
        List<Object> names = List.copyOf(keys);
        String route = keys.isEmpty() ? null : keys.get(0);
        Object[] values = args.toArray();
        return whole
                ? scripts.evalAsync(route, mode, script.source(), RScript.ReturnType.LIST, names, values)
                : scripts.evalShaAsync(route, mode, script.sha(), RScript.ReturnType.LIST, names, values);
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
            throw new RedisConnectionException("Not connected to the Redis " + role, lastFailure);
        }
        return current;
    }

    @Override
    public void close() {
        RedissonClient current = client;
        session = null;
        client = null;
        if (owned && current != null) {
            current.shutdown(0, 250, TimeUnit.MILLISECONDS);
        }
    }
}
