package dev.headgate.internal.engine;

import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.decision.Quota;
import dev.headgate.rule.Rule;
import dev.headgate.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rules of one kind of call, cheapest first: the one path that every call takes, however it came in. A call is
 * charged to all of them or to none, and a refusal runs no function of the application that only the rules further down need.
 *
 * @param <R> the type of call
 */
public final class Chain<R> {
    /** In place of a cost: each rule's own. */
    public static final long RULE_COST = -1;

    /** How long a limiter that is being closed may leave a question open. */
    private static final Duration CLOSING = Duration.ofSeconds(5);

    private static final Duration LONGEST_PAUSE = Duration.ofDays(366);

    private final Link<R>[] links;

    /** For each link, how many links it takes to have run all of the application's code that it runs. */
    private final int[] freeAfter;

    private final Link<R> cheapest;
    private final Clock clock;
    private final Sampler timing;
    private final boolean recentTime;
    private final boolean looksUp;
    private final @Nullable LongAdder jointTally;

    @SuppressWarnings("unchecked")
    Chain(List<Link<R>> unordered, @Nullable LongAdder jointTally) {
        this.links = (Link<R>[]) unordered.stream().sorted(Link.ORDER).toArray(Link<?>[]::new);
        Map<String, Integer> firstRun = new HashMap<>();
        this.freeAfter = new int[links.length];
        for (int i = 0; i < links.length; i++) {
            for (String function : links[i].code) {
                firstRun.putIfAbsent(function, i + 1);
                freeAfter[i] = Math.max(freeAfter[i], firstRun.getOrDefault(function, 0));
            }
        }
        this.cheapest = links[0];
        this.clock = cheapest.limiter.clock;
        this.timing = cheapest.limiter.tally.timing;
        this.recentTime = limiters().allMatch(limiter -> limiter.window.toleratesRecentTime());
        this.looksUp = limiters().anyMatch(limiter -> limiter.lookedUp != null);
        this.jointTally = jointTally;
    }

    /** Decides a call; or, if it must wait, returns its {@link Waiter}. The call is read only on this thread. */
    public Decision attempt(R call, long cost, Patience patience) {
        long start = timing.start();
        Decision decision = links.length == 1 ? cheapest.charge(call, cost) : charges(call, cost, patience);
        if (decision instanceof Charge head) {
            // Read after the keys, since the application's resolvers may take any time.
            long now = recentTime ? clock.recentNanos() : clock.nanos();
            decision = cost == 0 || (looksUp && NewKeys.first(head) != null)
                    ? Waiter.inquire(head, now, patience)
                    : Waiter.decide(head, now, patience);
        }
        timing.stop(start);
        return decision;
    }

    /**
     * Returns the first of the call's charges, not yet committed; or the decision, if that needs no admission.
     *
     * @param patience null to go on past a rule that is sure to refuse
     */
    Decision charges(R call, long cost, @Nullable Patience patience) {
        Charge head = null;
        Charge last = null;
        boolean whole = true;
        for (int i = 0; i < links.length; i++) {
            if (last != null && patience != null && Admission.refuses(last) && !patience.waitsAt(last)) {
                return refuse(last, i, call, cost, patience);
            }
            Decision decision = links[i].charge(call, cost);
            if (decision instanceof Charge charge) {
                if (last == null) {
                    head = charge;
                } else {
                    last.next = charge;
                }
                last = charge;
            } else if (decision.allowed()) {
                whole = false;
            } else {
                return decision.outcome() == Outcome.LIMITED
                        ? prolong(decision, call, cost, Effort.PRINCIPAL)
                        : decision;
            }
        }
        if (head == null) {
            return cheapest.limiter.unlimited;
        }
        head.jointTally = whole ? jointTally : null;
        return head;
    }

    /** The rules from {@code rest} on have their say too, so that a client is not told of a retry that they would refuse. */
    private Decision refuse(Charge obstacle, int rest, R call, long cost, Patience patience) {
        for (int i = rest; i < links.length; i++) {
            if (freeAfter[i] <= rest && links[i].rejectsAsKeyless(call)) {
                return links[i].limiter.keyMissing();
            }
        }
        obstacle.next = known(rest, Effort.PRINCIPAL, call, cost, obstacle.nanos);
        return orBlock(Refusals.refuse(obstacle, patience), call, Effort.PRINCIPAL);
    }

    /** Returns another chain's refusal, or that of a block or spent rule here with a longer wait, read with at most this effort. */
    public Decision prolong(Decision refusal, R call, long cost, Effort most) {
        Decision told = orBlock(refusal, call, most);
        return Refusals.prolong(
                told, known(0, most, call, cost, told.retryAfter().toNanos()));
    }

    private Decision orBlock(Decision refusal, R call, Effort most) {
        Decision told = refusal;
        for (Link<R> link : links) {
            Refusal block = link.effort.compareTo(most) <= 0 ? link.block(call) : null;
            if (block != null && Refusals.weight(block) > Refusals.weight(told)) {
                told = block;
            }
        }
        return told;
    }

    /** A function of the application may run only if one of the links before {@code from} has run it already. */
    private @Nullable Charge known(int from, Effort most, R call, long cost, long refusedNanos) {
        Charge head = null;
        for (int i = links.length - 1; i >= from; i--) {
            boolean readable = links[i].effort.compareTo(most) <= 0 || (from > 0 && freeAfter[i] <= from);
            Charge charge = readable ? links[i].chargeIfKnown(call, cost, refusedNanos) : null;
            if (charge != null) {
                charge.next = head;
                head = charge;
            }
        }
        return head;
    }

    /** Counts work that is done. */
    public void record(R call, long cost) {
        chargesDone(call, cost).forEach(Settlement::record);
    }

    List<Charge> chargesDone(R call, long cost) {
        List<Charge> charges = new ArrayList<>(links.length);
        for (Link<R> link : links) {
            Charge charge = link.chargeDone(call, cost);
            if (charge != null) {
                charges.add(charge);
            }
        }
        return charges;
    }

    /** Returns what the call's key has left under the tightest rule. It asks the master, if there is one and it answers. */
    public Quota quota(R call) {
        for (Link<R> link : links) {
            Object key = key(link, call);
            if (link.limiter.allowances.covers(key)) {
                LookedUp.await(link.limiter, key, () -> link.argument(call, key));
            }
        }
        CompletableFuture<Quota> asked = askQuota(call);
        Engine.await(asked, longestWait().plus(CLOSING));
        return asked.isDone()
                ? asked.join()
                : readings(call).map(Reading::quota).min(Reading.TIGHTEST).orElseThrow();
    }

    /** The same without blocking, for a key whose limit is known. The result may complete on the limiter's own thread. */
    public CompletableFuture<Quota> askQuota(R call) {
        return readings(call)
                .map(Reading::ask)
                .reduce((one, other) -> one.thenCombine(other, BinaryOperator.minBy(Reading.TIGHTEST)))
                .orElseThrow();
    }

    private Stream<Reading> readings(R call) {
        List<Link<R>> covering = Stream.of(links)
                .filter(link -> link.limiter.allowances.covers(key(link, call)))
                .toList();
        return (covering.isEmpty() ? List.of(cheapest) : covering)
                .stream().map(link -> Reading.of(link.limiter, key(link, call), link.plan(call)));
    }

    /** Forgets the usage and ban of the call's keys: here at once, and in the fleet by the time that the result completes. */
    public CompletableFuture<Void> reset(R call) {
        return CompletableFuture.allOf(Stream.of(links)
                .map(link -> link.limiter.reset(key(link, call)))
                .toArray(CompletableFuture<?>[]::new));
    }

    /** Holds back the calls of this one's keys: here at once, and in the fleet by the time that the result completes. */
    public CompletableFuture<Void> pause(R call, Duration duration) {
        if (duration.isNegative() || duration.compareTo(LONGEST_PAUSE) > 0) {
            throw new IllegalArgumentException("A pause lasts from 0 to 366 days, not " + duration);
        }
        long now = clock.nanos();
        return CompletableFuture.allOf(Stream.of(links)
                .filter(link -> !isPace(link.limiter))
                .map(link -> link.limiter.shares.pause(key(link, call), now + duration.toNanos(), now))
                .toArray(CompletableFuture<?>[]::new));
    }

    private boolean isPace(Limiter limiter) {
        return limiters()
                .map(other -> other.rule.name())
                .anyMatch(name -> !name.equals(limiter.rule.name()) && limiter.rule.belongsTo(name));
    }

    /** Returns the call's key under the cheapest rule. */
    public Object key(R call) {
        return key(cheapest, call);
    }

    private Object key(Link<R> link, R call) {
        Object key = link.key(call);
        if (key == null) {
            throw new IllegalArgumentException(
                    "The rule " + link.limiter.rule.name() + " needs a key: " + link.limiter.rule.by());
        }
        return key;
    }

    /** Tells the key under which each rule counts a call, and charges nothing. Exempt and missing keys are left out. */
    public void keys(R call, BiConsumer<Rule, Object> out) {
        for (Link<R> link : links) {
            Object key = link.countedKey(call);
            if (key != null) {
                out.accept(link.limiter.rule, key);
            }
        }
    }

    /** Returns the rules in the order in which they are checked. */
    public List<Rule> rules() {
        return limiters().<Rule>map(limiter -> limiter.rule).toList();
    }

    /** Returns whether any rule makes calls wait for their turn. */
    public boolean queues() {
        return limiters().anyMatch(limiter -> limiter.queueNanos > 0);
    }

    /** Returns a bound on a call's wait: for its limit, in a queue, and for a top-up before and after that. */
    public Duration longestWait() {
        return (looksUp ? LookedUp.WAIT : Duration.ZERO)
                .plusNanos(limiters()
                                .mapToLong(limiter ->
                                        Math.max(limiter.queueNanos, limiter.awaitsEnd ? Unsettled.WAIT_NANOS : 0))
                                .max()
                                .orElse(0)
                        + 2
                                * limiters()
                                        .mapToLong(limiter -> limiter.shares.patienceNanos())
                                        .max()
                                        .orElse(0));
    }

    private Stream<Limiter> limiters() {
        return Stream.of(links).map(link -> link.limiter);
    }
}
