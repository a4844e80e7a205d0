package dev.headgate.redis;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import dev.headgate.redis.Feed.Subscription;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Chooses where to listen. The link always listens on the replica, and also on the master for as long as the replica
 * has not proved that it delivers. The two overlap at a switch, so a message may arrive twice.
 */
final class Subscriptions {
    private static final System.Logger LOG = System.getLogger(Subscriptions.class.getName());

    /** After this many probes, a replica that has never delivered is no longer merely starting up. */
    private static final int START_UP_PROBES = 10;

    private final List<Subscription> wanted = new CopyOnWriteArrayList<>();
    private final Probe probe;
    private final Feed master;
    private final @Nullable Feed replica;
    private boolean onReplica;
    private boolean reported;

    Subscriptions(Connection master, @Nullable Connection replica, Probe probe, Predicate<String> allowedChannels) {
        this.probe = probe;
        this.master = new Feed(master, probe, allowedChannels);
        this.replica = replica == null ? null : new Feed(replica, probe, allowedChannels);
    }

    void add(String channel, Consumer<byte[]> listener) {
        wanted.add(new Subscription(channel, listener));
    }

    void tendMaster() {
        boolean replicaDelivers = replica != null && replica.delivers(wanted);
        if (replicaDelivers) {
            master.stop();
        } else {
            master.listen(wanted);
        }
        if (replica != null && (replicaDelivers != onReplica || (!reported && probe.published() > START_UP_PROBES))) {
            onReplica = replicaDelivers;
            reported = true;
            LOG.log(
                    onReplica ? INFO : WARNING,
                    onReplica
                            ? "Reading notices from the Redis replica"
                            : "The Redis replica is down or not following the master; reading notices from the master");
        }
    }

    void tendReplica() {
        if (replica != null) {
            replica.listen(wanted);
        }
    }

    /** Takes the link's listeners off the master's client, which may be the application's and live on. */
    void leaveMaster() {
        master.stop();
    }
}
