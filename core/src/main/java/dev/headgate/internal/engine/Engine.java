package dev.headgate.internal.engine;

import dev.headgate.annotations.Scope;
import dev.headgate.config.Settings;
import dev.headgate.health.Health;
import dev.headgate.internal.rule.Field;
import dev.headgate.internal.rule.LayeredRules;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.share.AdaptiveShares;
import dev.headgate.internal.share.Node;
import dev.headgate.internal.share.Shares;
import dev.headgate.internal.usage.Depots;
import dev.headgate.internal.window.Alignment;
import dev.headgate.internal.window.Depot;
import dev.headgate.internal.window.KeyTable;
import dev.headgate.internal.window.KeyTables;
import dev.headgate.internal.window.OwnAlignment;
import dev.headgate.internal.window.Window;
import dev.headgate.time.Clock;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Owns a process's rules, its counters and its place in the fleet. */
public final class Engine implements AutoCloseable {
    private static final Duration LONGEST_JOIN = Duration.ofSeconds(10);
    private static final Duration LONGEST_LEAVE = Duration.ofSeconds(10);

    private final LayeredRules book;
    private final Clock clock;
    private final KeyTables tables;
    private final Lines lines;
    private final OwnAlignment ownAlignment;
    private final @Nullable Node node;
    private final @Nullable Depots depots;
    private final AtomicBoolean closed = new AtomicBoolean();
    private final List<String> problems = new CopyOnWriteArrayList<>();
    private final Blocks blocks;
    private final Events events;
    private final Lookups lookups;
    private final Publisher publisher;

    /** Starts an engine that keeps no usage but in its counters, and with the master. It knows no key's own limit. */
    public Engine(LayeredRules book, Settings settings, Clock clock, @Nullable Node node) {
        this(book, settings, clock, node, null, new Events(clock), (field, name) -> KeyFunction.SILENT);
    }

    /** Starts an engine, which owns the clock and the node from now on. Without a node, it is alone. */
    public Engine(
            LayeredRules book,
            Settings settings,
            Clock clock,
            @Nullable Node node,
            @Nullable Depots depots,
            Events events,
            BiFunction<Field, String, @Nullable KeyFunction> functions) {
        this.events = events;
        this.depots = depots;
        this.book = book;
        this.clock = clock;
        this.tables = new KeyTables(clock, settings.maxKeys());
        this.lines = new Lines(clock, settings);
        this.ownAlignment = new OwnAlignment(clock);
        this.node = node;
        this.blocks = new Blocks(clock, events);
        this.lookups = new Lookups(functions, this::rules, clock, settings.maxKeys(), node);
        this.publisher = new Publisher(book, settings, clock, lines, blocks, lookups, events, this::newShares);
        events.start();
    }

    /** Waits, for ten seconds at most, until the node can serve or knows Redis to be down. */
    public void awaitJoined() {
        if (node != null) {
            await(node.joined(), LONGEST_JOIN);
        }
    }

    /** Returns where the rules are declared and changed. */
    public LayeredRules book() {
        return book;
    }

    /** Returns the rules in force, and publishes them if they have changed. */
    public CompiledRules rules() {
        return publisher.current();
    }

    /** Returns a value that follows the rules in force. */
    public <T> Derived<T> derive(Function<CompiledRules, T> function) {
        return new Derived<>(book, publisher, function);
    }

    /** Hands over the rules in force, now and at each publication. */
    public void onPublication(Consumer<CompiledRules> listener) {
        publisher.listen(listener);
    }

    private Shares newShares(ResolvedRule rule) {
        Node fleet = rule.scope() == Scope.NODE ? null : node;
        Supplier<Alignment> wall = fleet == null ? ownAlignment : fleet::alignment;
        Window window = Window.of(rule.algorithm(), rule.rate(), clock, wall);
        KeyTable table =
                tables.create(window, fleet == null && depots != null ? depots.open(rule, window, wall) : Depot.NONE);
        if (rule.adapts()) {
            return new AdaptiveShares(table);
        }
        return fleet == null ? new Shares(table) : fleet.share(rule.sharedId(), rule, table);
    }

    public Health health() {
        Health own = node == null ? Health.ALONE : node.health();
        List<String> all = Stream.of(own.problems(), problems, depots == null ? List.<String>of() : depots.problems())
                .flatMap(List::stream)
                .toList();
        return new Health(
                own.state(), own.nodes(), own.far(), own.roundTrip(), own.unreportedKeys(), own.failedCalls(), all);
    }

    /** Logs a fault of the set-up that only traffic reveals, and keeps it in the node's health. */
    public void complain(String problem) {
        System.getLogger(Engine.class.getName()).log(Level.WARNING, problem);
        problems.add(problem);
    }

    /** Returns how many keys have a counter. */
    public long trackedKeys() {
        return tables.size();
    }

    public Events events() {
        return events;
    }

    public Lookups lookups() {
        return lookups;
    }

    public Blocks blocks() {
        return blocks;
    }

    public KeyTables tables() {
        return tables;
    }

    /** Hands over how long each request has waited for a top-up, in nanoseconds. */
    public void onWait(LongConsumer listener) {
        lines.onTopUpTime(listener);
    }

    /** Rejects queued requests, lets top-ups end, reports all usage and leaves the fleet. */
    public CompletableFuture<Void> leave() {
        lookups.close();
        CompletableFuture<Void> drained = lines.dismiss();
        return node == null ? drained : drained.thenCompose(nobody -> node.leave());
    }

    /** Leaves, and stops all threads. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            tables.close();
            await(leave(), LONGEST_LEAVE);
            // The last reports may have reached thresholds, whose marks need the master.
            events.close();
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
