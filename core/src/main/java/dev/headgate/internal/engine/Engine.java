package dev.headgate.internal.engine;

import static java.util.stream.Collectors.toSet;

import dev.headgate.annotations.Scope;
import dev.headgate.config.Settings;
import dev.headgate.health.Health;
import dev.headgate.internal.share.Master;
import dev.headgate.internal.share.Node;
import dev.headgate.internal.share.Shares;
import dev.headgate.internal.window.Alignment;
import dev.headgate.internal.window.KeyTable;
import dev.headgate.internal.window.KeyTables;
import dev.headgate.internal.window.Window;
import dev.headgate.rule.Rule;
import dev.headgate.time.Clock;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Owns a process's counters and its place in the fleet, and compiles rules against them. */
public final class Engine implements AutoCloseable {
    private static final Duration LONGEST_JOIN = Duration.ofSeconds(10);
    private static final Duration LONGEST_LEAVE = Duration.ofSeconds(10);

    private final Settings settings;
    private final Clock clock;
    private final KeyTables tables;
    private final Lines lines;
    private final Alignment ownAlignment;
    private final @Nullable Node node;
    private final AtomicBoolean closed = new AtomicBoolean();

    // Guarded by this. Requests never come here: they hold compiled plans and limiters.
    private final Map<String, Shares> sharesById = new HashMap<>();
    private final Map<String, Limiter> latestByName = new HashMap<>();
    private final Map<String, Tally> tallies = new LinkedHashMap<>();
    private final Map<Set<Tally>, LongAdder> jointTallies = new HashMap<>();
    private final List<Consumer<Tally>> tallyListeners = new ArrayList<>();

    /** Starts an engine, which owns the clock and the master from now on. Without a master, it is alone. */
    public Engine(Settings settings, Clock clock, @Nullable Master master) {
        this(settings, clock, master == null ? null : new Node(new SecureRandom().nextLong(), settings, clock, master));
    }

    private Engine(Settings settings, Clock clock, @Nullable Node node) {
        this.settings = settings;
        this.clock = clock;
        this.tables = new KeyTables(clock, settings.maxKeys());
        this.lines = new Lines(clock, settings);
        this.ownAlignment = Alignment.of(clock);
        this.node = node;
    }

    /** Starts an engine on a node that the caller has made, and can make leave or crash. */
    public static Engine on(Node node, Settings settings, Clock clock) {
        return new Engine(settings, clock, node);
    }

    /** Waits, for ten seconds at most, until the node can serve or knows Redis to be down. */
    public void awaitJoined() {
        if (node != null) {
            await(node.joined(), LONGEST_JOIN);
        }
    }

    /** Compiles rules into a plan. Of several rules with one name, the first counts. */
    public <R> Chain<R> plan(List<Rule> rules, KeyReader<R> vocabulary) {
        Map<String, Link<R>> steps = new LinkedHashMap<>();
        for (Rule rule : rules) {
            if (!steps.containsKey(rule.name())) {
                for (Limiter side = limiter(rule); side != null; side = side.canary) {
                    for (Limiter limiter = side; limiter != null; limiter = limiter.paced) {
                        steps.put(limiter.rule().label(), new Link<>(limiter, vocabulary.forRule(limiter.rule())));
                    }
                }
            }
        }
        List<Link<R>> all = List.copyOf(steps.values());
        boolean joint = all.size() > 1 && all.stream().noneMatch(step -> step.limiter.shadow);
        return new Chain<>(
                all,
                clock,
                joint ? jointTally(all.stream().map(step -> step.limiter.tally).collect(toSet())) : null);
    }

    private synchronized LongAdder jointTally(Set<Tally> together) {
        return jointTallies.computeIfAbsent(together, unused -> {
            LongAdder joint = new LongAdder();
            together.forEach(tally -> tally.allowedJointly.add(joint));
            return joint;
        });
    }

    /** Compiles a rule. Versions of it that agree on {@code per}, {@code by} and algorithm share their counters. */
    public synchronized Limiter limiter(Rule rule) {
        Limiter latest = latestByName.get(rule.label());
        if (latest != null && latest.rule().equals(rule)) {
            return latest;
        }
        // Part of the stored format, and short because every notice carries it.
        String counted = rule.per().toMillis() + " " + rule.algorithm() + ' ' + rule.by();
        String id = rule.name() + ' ' + Integer.toUnsignedString(counted.hashCode(), Character.MAX_RADIX);
        Shares shares = sharesById.computeIfAbsent(id + rule.scope(), unused -> newShares(id, rule));
        shares.follow(rule);
        Rule second = rule.paced();
        Rule canary = rule.canary();
        Limiter limiter = new Limiter(
                rule,
                shares,
                tally(rule.label()),
                lines,
                clock,
                new KeyFormat(rule, settings.dimensions()),
                second == null ? null : limiter(second),
                canary == null ? null : limiter(canary));
        latestByName.put(rule.label(), limiter);
        return limiter;
    }

    private Shares newShares(String id, Rule rule) {
        if (node == null || rule.scope() == Scope.NODE) {
            return new Shares(tables.create(new Window(rule, clock, () -> ownAlignment)));
        }
        KeyTable table = tables.create(new Window(rule, clock, node::alignment));
        return node.share(id, rule, table);
    }

    private Tally tally(String name) {
        Tally tally = tallies.get(name);
        if (tally == null) {
            tally = new Tally(name);
            tallies.put(name, tally);
            for (Consumer<Tally> listener : tallyListeners) {
                listener.accept(tally);
            }
        }
        return tally;
    }

    /** Hands over the tally of each rule name, past and future. */
    public synchronized void onTally(Consumer<Tally> listener) {
        tallyListeners.add(listener);
        tallies.values().forEach(listener);
    }

    /** Returns how this node stands with its fleet. */
    public Health health() {
        return node == null ? Health.ALONE : node.health();
    }

    /** Returns how many keys have a counter. */
    public long trackedKeys() {
        return tables.size();
    }

    /** Returns how many keys were dropped for lack of room while they still had usage. */
    public long evictions() {
        return tables.evictions();
    }

    /** Returns how many spent or banned keys were forgotten before their time, for lack of room. */
    public long forgottenKeys() {
        return tables.forgottenKeys();
    }

    /** Hands over how long each request has waited for a top-up, in nanoseconds. */
    public void onWait(LongConsumer listener) {
        lines.onTopUpTime(listener);
    }

    /** Rejects queued requests, lets top-ups end, reports all usage and leaves the fleet. */
    public CompletableFuture<Void> leave() {
        CompletableFuture<Void> drained = lines.dismiss();
        return node == null ? drained : drained.thenCompose(nobody -> node.leave());
    }

    /** Leaves, and stops all threads. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            tables.close();
            await(leave(), LONGEST_LEAVE);
            if (node != null) {
                node.stop();
            }
            clock.close();
        }
    }

    static void await(CompletableFuture<?> future, Duration longest) {
        try {
            future.get(longest.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            // The wait is a courtesy: the node joins later, its lease runs out, or it goes by what it knows.
        }
    }
}
