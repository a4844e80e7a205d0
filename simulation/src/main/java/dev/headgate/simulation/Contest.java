package dev.headgate.simulation;

import static dev.headgate.simulation.World.SECOND;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.Priority;
import dev.headgate.internal.engine.Chain;
import dev.headgate.internal.engine.NamedValues;
import dev.headgate.internal.engine.Patience;
import dev.headgate.internal.engine.Waiter;
import dev.headgate.rule.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tenants and classes that compete for one rule's limit in a simulated fleet. */
final class Contest {
    /** The mean time for which a permit is held. */
    static final long HOLD_NANOS = 500 * World.MILLI;

    /** How requests follow each other. */
    enum Pattern {
        /** At random times. */
        RANDOM,
        /** At even gaps. */
        EVEN,
        /** A second's worth at once, from a job that sleeps for a second in between. */
        PULSES,
        /** Pages of five requests at once, at random times. */
        PAGES
    }

    /** One tenant's requests of one class, and what became of them. */
    final class Sender {
        private final @Nullable String[] call;
        private final Pattern pattern;
        private final double perSecond;
        private final int[] places;
        private long sent;
        private long admitted;
        private long waited;

        private Sender(String tenant, Priority priority, Pattern pattern, double perSecond, int[] places) {
            this.call = new String[] {tenant, priority.name()};
            this.pattern = pattern;
            this.perSecond = perSecond;
            this.places = places;
            world.after(world.random.nextLong((long) (SECOND / perSecond * size())), this::next);
        }

        private int size() {
            return pattern == Pattern.PULSES ? (int) perSecond : pattern == Pattern.PAGES ? 5 : 1;
        }

        private void next() {
            if (world.now() >= endsAt) {
                return;
            }
            boolean random = pattern == Pattern.RANDOM || pattern == Pattern.PAGES;
            double gaps = random
                    ? -Math.log(1 - world.random.nextDouble())
                    : pattern == Pattern.EVEN ? 1 : world.random.nextDouble(1, 1.04);
            world.after((long) (gaps * size() * SECOND / perSecond), this::next);
            int place = places[world.random.nextInt(places.length)];
            for (int i = size(); i > 0; i--) {
                send(place);
            }
        }

        private void send(int place) {
            long askedAt = world.now();
            int counts = askedAt >= countsFrom ? 1 : 0;
            sent += counts;
            var _ = Waiter.future(chains.get(place).attempt(call, Chain.RULE_COST, Patience.AS_RULED))
                    .thenAccept(decision -> {
                        if (decision.allowed()) {
                            admitted += counts;
                            waited += world.now() - askedAt > World.NOTICED_NANOS ? counts : 0;
                            admissions.add(world.now());
                            mostHeld = Math.max(mostHeld, ++held);
                            world.after(world.random.nextLong(2 * HOLD_NANOS), () -> {
                                held--;
                                decision.close();
                            });
                        }
                    });
        }

        /** Returns the part of its requests that were admitted. */
        double served() {
            return (double) admitted / sent;
        }

        /** Returns the part of them that were admitted after a wait that a user could notice. */
        double waited() {
            return (double) waited / sent;
        }

        double admittedPerSecond() {
            return (double) admitted * SECOND / (endsAt - countsFrom);
        }
    }

    final World world;
    private final Rule rule;
    private final List<Chain<@Nullable String[]>> chains = new ArrayList<>();
    private final List<Sender> senders = new ArrayList<>();
    private final Timeline admissions = new Timeline();
    private final long countsFrom;
    private final long endsAt;
    private int held;
    private int mostHeld;

    /** The first rule is the one competed for. Requests count once the warm-up is over. */
    Contest(World world, int warmUpSeconds, int seconds, Rule... rules) {
        this.world = world;
        this.rule = rules[0];
        this.countsFrom = world.now() + warmUpSeconds * SECOND;
        this.endsAt = countsFrom + seconds * SECOND;
        for (SimulatedNode node : world.nodes) {
            Stream.of(rules).forEach(node::adopt);
            chains.add(node.engine
                    .rules()
                    .chain(Stream.of(rules).map(Rule::name).toList(), new NamedValues(List.of("tenant"))));
        }
    }

    /** Each request, or page, goes to one of the places. */
    Sender send(String tenant, Priority priority, Pattern pattern, double perSecond, int... places) {
        Sender sender = new Sender(tenant, priority, pattern, perSecond, places);
        senders.add(sender);
        return sender;
    }

    Contest run() {
        world.runFor(endsAt - world.now() + 3 * SECOND);
        return this;
    }

    /** Returns the part of the limit that was used. */
    double used() {
        long lasts = holdsPermits() ? HOLD_NANOS : rule.per().toNanos();
        return senders.stream().mapToDouble(Sender::admittedPerSecond).sum() * lasts / SECOND / rule.limit();
    }

    /** Returns the most that was in flight, or admitted in any span of a window. */
    int most() {
        return holdsPermits() ? mostHeld : admissions.mostWithin(rule.per().toNanos(), 0);
    }

    private boolean holdsPermits() {
        return rule.algorithm() == Algorithm.CONCURRENCY;
    }
}
