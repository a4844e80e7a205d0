package dev.headgate;

import static dev.headgate.internal.engine.Chain.RULE_COST;
import static dev.headgate.internal.engine.Charge.checked;
import static dev.headgate.internal.engine.Patience.AS_RULED;

import dev.headgate.annotations.Priority;
import dev.headgate.decision.Decision;
import dev.headgate.decision.Quota;
import dev.headgate.internal.engine.Chain;
import dev.headgate.internal.engine.Derived;
import dev.headgate.internal.engine.Engine;
import dev.headgate.internal.engine.KeyParts;
import dev.headgate.internal.engine.Patience;
import dev.headgate.internal.engine.Waiter;
import dev.headgate.internal.window.Keys;
import dev.headgate.rule.ConfigException;
import dev.headgate.rule.Rule;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One rule, for any resource. Keep it in a field: it is safe to share, and follows changes to the rule.
 *
 * <p>A composite key has one part for each entry of the rule's {@code by}, in that order; any other number is an
 * {@link IllegalArgumentException}. A null or blank part is missing: {@code whenMissing} skips or rejects it, and by
 * default all such calls share one counter.
 */
public final class Limit {
    private static final int MOST_PARTS = 8;
    private static final int EXTRAS = 3;

    private final Engine engine;
    private final String name;

    /** By the number of a key's parts. */
    private final List<Derived<Chain<Object>>> chains;

    private final Derived<Chain<Object>> noPart;
    private final Derived<Chain<Object>> onePart;
    /** What follows the key in a call: a plan, a class and a tenant. Null if none is named. */
    private final @Nullable String @Nullable [] extras;

    private Limit(
            Engine engine, String name, List<Derived<Chain<Object>>> chains, @Nullable String @Nullable [] extras) {
        this.engine = engine;
        this.name = name;
        this.chains = chains;
        this.noPart = chains.get(0);
        this.onePart = chains.get(1);
        this.extras = extras;
    }

    static Limit of(Engine engine, String name) {
        engine.book().use(name);
        var chains = IntStream.rangeClosed(0, MOST_PARTS)
                .mapToObj(KeyParts::new)
                .map(parts -> engine.derive(rules -> {
                    try {
                        engine.book().use(name, parts);
                    } catch (ConfigException e) {
                        throw new IllegalArgumentException(e.getMessage(), e);
                    }
                    return rules.chain(List.of(name), parts);
                }));
        return new Limit(engine, name, chains.toList(), null);
    }

    /** The same rule for keys on this plan. Without it, a key stays on the plan that this node last saw it with. */
    public Limit forPlan(@Nullable String plan) {
        return with(0, Objects.requireNonNullElse(plan, ""));
    }

    /** The same rule for calls of this class. It matters only while the rule has {@code priority}. */
    public Limit withPriority(Priority priority) {
        return with(1, priority.name());
    }

    /** The same rule for this tenant's calls. It matters only while the rule has {@code fairBy}. */
    public Limit forTenant(@Nullable String tenant) {
        return with(2, tenant);
    }

    private Limit with(int index, @Nullable String value) {
        @Nullable String[] more = extras == null ? new String[EXTRAS] : extras.clone();
        more[index] = value;
        return new Limit(engine, name, chains, more);
    }

    /** The rule now in force. */
    public Rule rule() {
        return engine.book().use(name);
    }

    /** Decides a call under a rule that has one counter. */
    public Decision tryAcquire() {
        return Waiter.await(noPart.get().attempt(extras == null ? "" : extras, RULE_COST, AS_RULED));
    }

    /** Decides a call. It waits only for the rule's own {@code queue}, or briefly for the master. */
    public Decision tryAcquire(@Nullable String key) {
        return Waiter.await(onePart.get().attempt(call(key), RULE_COST, AS_RULED));
    }

    /** Decides a call that uses {@code cost} in place of the rule's cost. */
    public Decision tryAcquire(@Nullable String key, long cost) {
        return Waiter.await(onePart.get().attempt(call(key), checked(cost), AS_RULED));
    }

    /** Decides a call with a composite key. */
    public Decision tryAcquire(List<? extends @Nullable String> key) {
        return Waiter.await(chain(key).get().attempt(call(key), RULE_COST, AS_RULED));
    }

    /** Decides a call with a composite key and a cost of its own. */
    public Decision tryAcquire(List<? extends @Nullable String> key, long cost) {
        return Waiter.await(chain(key).get().attempt(call(key), checked(cost), AS_RULED));
    }

    /** Waits in line for up to the timeout. An interrupt ends the wait with a rejection, and stays set. */
    public Decision acquire(@Nullable String key, Duration timeout) {
        return Waiter.await(onePart.get().attempt(call(key), RULE_COST, Patience.inQueueFor(timeout)));
    }

    /** Waits in line for a key of any number of parts, with a cost of its own. */
    public Decision acquire(List<? extends @Nullable String> key, long cost, Duration timeout) {
        return Waiter.await(chain(key).get().attempt(call(key), checked(cost), Patience.inQueueFor(timeout)));
    }

    /** Waits in line without holding a thread. A timeout is a rejection; cancelling the future leaves the line. */
    public CompletionStage<Decision> acquireAsync(@Nullable String key, Duration timeout) {
        return Waiter.future(onePart.get().attempt(call(key), RULE_COST, Patience.inQueueFor(timeout)));
    }

    /** Waits in line without holding a thread, for a key of any number of parts, with a cost of its own. */
    public CompletionStage<Decision> acquireAsync(List<? extends @Nullable String> key, long cost, Duration timeout) {
        return Waiter.future(chain(key).get().attempt(call(key), checked(cost), Patience.inQueueFor(timeout)));
    }

    /**
     * Records work that is already done. It never waits and is never refused: usage past the limit is kept, and later calls
     * wait for it.
     *
     * @throws IllegalArgumentException if the rule limits calls in flight
     */
    public void charge(@Nullable String key, long cost) {
        onePart.get().record(call(key), checked(cost));
    }

    /** The same for a key of any number of parts. */
    public void charge(List<? extends @Nullable String> key, long cost) {
        chain(key).get().record(call(key), checked(cost));
    }

    /**
     * Admits no call of a key for a while, as when a provider asks for that: on this node at once, and on the others within
     * a round trip. Calls that may wait that long do so. A shorter pause does not cut a longer one short; {@link #reset} does.
     *
     * @return completes once the fleet has been told. It fails if Redis is out of reach, and the node then keeps trying.
     * @throws IllegalArgumentException if the duration is negative, or over 366 days
     */
    public CompletionStage<Void> pause(@Nullable String key, Duration duration) {
        return onePart.get().pause(call(key), duration);
    }

    /** The same for a key of any number of parts. */
    public CompletionStage<Void> pause(List<? extends @Nullable String> key, Duration duration) {
        return chain(key).get().pause(call(key), duration);
    }

    /** What a key has left under the rule or its pace, whichever is tighter. In a fleet it waits for the master's figure.
     *
     * @throws IllegalStateException if the rule's {@code limitFrom} or {@code anchor} has never answered for the key, and does not now
     */
    public Quota quota(String... key) {
        List<String> parts = Arrays.asList(key);
        return chain(parts).get().quota(call(parts));
    }

    /** Forgets a key's usage, ban and pause: on this node at once, and in the fleet by the time that the result completes. */
    public CompletionStage<Void> reset(String... key) {
        List<String> parts = Arrays.asList(key);
        return chain(parts).get().reset(call(parts));
    }

    /**
     * Has every node call the rule's {@code limitFrom} and {@code anchor} again for a key, whose requests go by the old
     * answers meanwhile. The result completes when this node has the new ones, and the master has told the others.
     */
    public CompletionStage<Void> invalidate(String... key) {
        List<String> parts = Arrays.asList(key);
        return engine.lookups().invalidate(name, chain(parts).get().key(call(parts)));
    }

    /** The same for every key. The result does not wait for the new answers. */
    public CompletionStage<Void> invalidateAll() {
        return engine.lookups().invalidate(name, Keys.NONE);
    }

    private Derived<Chain<Object>> chain(List<?> key) {
        if (key.size() > MOST_PARTS) {
            throw new IllegalArgumentException("A key has at most " + MOST_PARTS + " parts, not " + key.size());
        }
        return chains.get(key.size());
    }

    private Object call(@Nullable String key) {
        return extras != null ? call(Collections.singletonList(key)) : key == null ? "" : key;
    }

    private Object call(List<? extends @Nullable String> key) {
        @Nullable String[] call = key.toArray(new String[key.size() + EXTRAS]);
        if (extras != null) {
            System.arraycopy(extras, 0, call, key.size(), EXTRAS);
        }
        return call;
    }
}
