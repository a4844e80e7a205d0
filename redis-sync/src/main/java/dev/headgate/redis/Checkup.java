package dev.headgate.redis;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.redis.RedisFailure.Cause;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Examines the master: on connecting, after a refusal, once a minute, and with a back-off until a fault is mended.
 * Redis 7.0 does not say which right a script lacked, and a denied subscription only times out.
 */
final class Checkup {
    private static final System.Logger LOG = System.getLogger(Checkup.class.getName());
    private static final Script SCRIPT = Script.load("checkup.lua");
    private static final int ROUTINE_TICKS = 60;
    private static final int LONGEST_BACK_OFF_TICKS = 4;

    private final Connection master;
    private final KeyNames names;
    private final List<byte[]> channels;
    private volatile Findings findings = Findings.NONE;
    private volatile @Nullable String problem;
    private volatile boolean suspicious;
    private int ticksLeft;
    private int backOffTicks;

    Checkup(Connection master, KeyNames names, Probe probe) {
        this.master = master;
        this.names = names;
        channels = Stream.of(
                        probe.channel(),
                        names.channel(),
                        names.totalsChannel(),
                        names.releaseChannel(),
                        names.blockChannel())
                .map(channel -> channel.getBytes(UTF_8))
                .toList();
    }

    /** The rights that the user lacks, if any. */
    @Nullable
    String problem() {
        return problem;
    }

    boolean allows(Script script) {
        return problem == null || !findings.forbids(script);
    }

    boolean allows(String channel) {
        return !findings.deniedChannels().contains(channel);
    }

    /** Hears of a failed call, on any thread. */
    void suspect(RedisFailure failure) {
        if (failure.kind() == Cause.DEMOTED || failure.kind() == Cause.DENIED) {
            suspicious = true;
        }
    }

    /** Counts a second, and says whether it is time for {@link #run}. */
    boolean due() {
        return --ticksLeft <= 0 || (suspicious && backOffTicks == 0);
    }

    /** Blocks, and throws {@link RedisFailure} if the master gives no findings. */
    void run() {
        suspicious = false;
        backOffTicks = Math.clamp(2L * backOffTicks, 1, LONGEST_BACK_OFF_TICKS);
        ticksLeft = backOffTicks;
        accept(Findings.of(master.evalNow(SCRIPT, names.checkup(), channels)));
        if (problem == null) {
            backOffTicks = 0;
            ticksLeft = ROUTINE_TICKS;
        }
    }

    private void accept(Findings fresh) {
        String policy = fresh.evictionPolicy();
        if (!policy.isEmpty() && !policy.equals(findings.evictionPolicy())) {
            LOG.log(
                    WARNING,
                    "Redis has maxmemory-policy {0}: when its memory is full it will evict counters, and limits"
                            + " will be exceeded. Set maxmemory-policy to noeviction.",
                    policy);
        }
        String lack = fresh.problem(names);
        if (lack != null && !lack.equals(problem)) {
            LOG.log(WARNING, lack);
        } else if (lack == null && problem != null) {
            LOG.log(INFO, "The Redis user now has every right that Headgate needs");
        }
        findings = fresh;
        problem = lack;
    }
}
